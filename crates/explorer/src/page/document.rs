//! One HTML document from stylesheets, ES modules and data, with no build step and no request.

/// A file under `web/`.
macro_rules! web {
    ($($path:literal),* $(,)?) => { &[$(include_str!(concat!("../../web/", $path))),*] };
}

const KIT_STYLE: &[&str] = web!["kit/kit.css", "code/code.css"];
const KIT_MODULES: &[&str] = web![
    "kit/dom.js",
    "kit/wording.js",
    "kit/cards.js",
    "kit/charts.js",
    "kit/svg.js",
    "code/colours.js",
    "code/difference.js"
];

pub(super) const EXPLORER_STYLE: &[&str] = web!["explorer.css", "pair/pair.css"];
/// A module comes after those whose constants it reads while it loads.
pub(super) const EXPLORER_MODULES: &[&str] = web![
    "data/address.js",
    "data/query.js",
    "data/source.js",
    "code/cell.js",
    "records/values.js",
    "records/controls.js",
    "records/list.js",
    "records/related.js",
    "records/row.js",
    "records/group.js",
    "pair/kernels.js",
    "pair/map.js",
    "pair/listing.js",
    "pair/loops.js",
    "pair/source.js",
    "pair/divider.js",
    "pair/panes.js",
    "pair/excerpt.js",
    "pair/verdict.js",
    "pair/page.js",
    "overview/top.js",
    "overview/review.js",
    "overview/vendors.js",
    "overview/opcodes.js",
    "overview/corpus.js",
    "overview/overview.js",
    "main.js",
];

/// A page on the stylesheet, cards and charts in `web/kit/`, and the colours and differences in `web/code/`.
pub struct Document<'a> {
    /// The window's title.
    pub title: &'a str,
    /// Rules beside the kit's.
    pub style: &'a [&'a str],
    /// Modules that may import the kit and each other, each import on one line. One of them defines `start(data)`.
    /// They are joined into one scope, so no two may declare the same name.
    pub modules: &'a [&'a str],
    /// The JSON for `start`, in pieces.
    pub data: &'a [&'a str],
    /// What a reader without JavaScript gets.
    pub plain_text: &'a str,
    /// Whether the page may ask the server that it came from.
    pub is_served: bool,
}

impl Document<'_> {
    /// The whole document. Whatever the title, data and text hold stays text.
    pub fn html(&self) -> String {
        let style = [KIT_STYLE, self.style].concat().concat();
        let (title, plain_text) = (as_text(self.title), as_text(self.plain_text));
        let script: String = KIT_MODULES.iter().chain(self.modules).flat_map(|module| in_one_scope(module)).collect();
        // In JSON a `<` is always inside a string, where the escape means the same and cannot end the element.
        let data: Vec<&str> =
            self.data.iter().flat_map(|piece| piece.split('<').flat_map(|part| ["\\u003c", part]).skip(1)).collect();
        let connect = if self.is_served { "; connect-src 'self'" } else { "" };
        let start = format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:{connect}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<noscript><main><p>The charts and records of this page need JavaScript.</p><pre>{plain_text}</pre></main></noscript>
<script type="module">
{script}
start("#
        );
        [&[start.as_str()], &data[..], &[");\n</script>\n</body>\n</html>\n"]].concat().concat()
    }
}

/// A module's lines without its imports, and without the word `export`.
fn in_one_scope(module: &str) -> impl Iterator<Item = &str> {
    let lines = module.split_inclusive('\n').filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line))
}

/// For an element's content, where only these two characters mean anything.
fn as_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
