//! Serves the loopback Hub to other clients: `loopback_hub TOKEN PATH=FILE...`.
//!
//! It prints its endpoint and its commit, and runs until its standard input closes.

#[expect(dead_code, reason = "only the end-to-end tests read the log")]
mod server;

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let hub = server::Hub::start();
    hub.state.lock().unwrap().gate = arguments.next();
    let mut files = server::Files::new();
    for argument in arguments {
        let (path, file) = argument.split_once('=').expect("PATH=FILE");
        files.insert(path.into(), std::fs::read(file)?);
    }
    hub.push("refs/convert/parquet", files.clone());
    println!("{} {}", hub.endpoint, hub.push("main", files));
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).map(drop)
}
