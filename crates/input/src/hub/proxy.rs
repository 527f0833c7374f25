//! The proxy for an address, by the variables that `huggingface_hub` follows.
//!
//! `ureq` alone would use one proxy for both schemes, and knows no spaces, ports or subdomains in `NO_PROXY`.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

use super::retry::Failure;
use super::settings::variable;

pub(super) fn proxy_for(address: &Uri) -> Result<Option<Proxy>, Failure> {
    let exempt = variable(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    if exempt.split([',', ' ', '\t']).any(|entry| exempts(&entry.to_lowercase(), address)) {
        return Ok(None);
    }
    let names = match address.scheme_str() {
        Some("https") => ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"],
        _ => ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"],
    };
    let Some((name, proxy)) = names.into_iter().find_map(|name| Some((name, variable(&[name])?))) else {
        return Ok(None);
    };
    // The proxy looks up the host's name, which a node behind it often cannot.
    let proxy = Proxy::new(&proxy.replacen("socks5://", "socks5h://", 1));
    proxy.map(Some).map_err(|_| Failure::Lasting(format!("{name} is not the address of an HTTP or SOCKS proxy")))
}

/// Whether an entry of `NO_PROXY` covers `address`. It is `*`, a network, or `[SCHEME://]HOST[:PORT]`.
fn exempts(entry: &str, address: &Uri) -> bool {
    let scheme = address.scheme_str().unwrap_or("");
    let host = address.host().unwrap_or("").to_lowercase();
    let port = address.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
    let entry = entry.strip_prefix(&format!("{scheme}://")).unwrap_or(entry);
    let names_host = |name: &str| match name.trim_start_matches('*').strip_prefix('.') {
        Some(domain) => host.ends_with(&format!(".{domain}")),
        None => host == name || host.ends_with(&format!(".{name}")),
    };
    let in_network = |ip| is_in_network(ip, entry).unwrap_or(false);
    entry == "*"
        || !entry.is_empty() && names_host(entry.strip_suffix(&format!(":{port}")).unwrap_or(entry))
        || host.trim_matches(['[', ']']).parse().is_ok_and(in_network)
}

/// `network` is `10.0.0.0/8`, or one address.
fn is_in_network(ip: IpAddr, network: &str) -> Option<bool> {
    let (first, fixed_bits) = network.split_once('/').unwrap_or((network, "128"));
    let (equal_bits, all_bits) = match (ip, first.parse().ok()?) {
        (IpAddr::V4(ip), IpAddr::V4(first)) => ((ip.to_bits() ^ first.to_bits()).leading_zeros(), u32::BITS),
        (IpAddr::V6(ip), IpAddr::V6(first)) => ((ip.to_bits() ^ first.to_bits()).leading_zeros(), u128::BITS),
        _ => return None,
    };
    Some(equal_bits >= all_bits.min(fixed_bits.parse().ok()?))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_entry_covers_its_host_and_what_is_below_it() {
        for (address, covering, others) in [
            (
                "https://a.hub.test/x",
                "* hub.test .hub.test *.hub.test a.hub.test:443 https://hub.test",
                " ub.test hub.test:80",
            ),
            ("http://hub.test:8080", "hub.test hub.test:8080", ".hub.test hub.test:80 https://hub.test"),
            ("http://10.1.2.3:81", "10.1.2.3 10.1.2.3:81 10.0.0.0/8", "10.1.2.4 10.0.0.0/16 ::1"),
            ("http://[::1]:81", "::1 [::1] [::1]:81 ::/64", "::2 [::1]:80"),
        ] {
            let exempts = |entry: &&str| super::exempts(entry, &address.parse().unwrap());
            assert_eq!(covering.split(' ').find(|entry| !exempts(entry)), None, "{address}");
            assert_eq!(others.split(' ').find(exempts), None, "{address}");
        }
    }
}
