//! Gives cuobjdump's SASS the source lines that only nvdisasm prints. nvdisasm's own text has no encodings.

use std::collections::HashMap;
use std::path::Path;

/// `0040` in `/*0040*/ EXIT ;`.
fn address(line: &str) -> Option<&str> {
    let (digits, _) = line.trim_start().strip_prefix("/*")?.split_once("*/")?;
    digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(digits)
}

/// `listing` with the `//## File` comments of `with_lines`. Paths are given from `folder`, or else by their file's name.
pub(crate) fn copy(with_lines: &str, listing: &str, folder: &Path) -> String {
    let mut comments = HashMap::new();
    let mut function = "";
    let mut pending = None;
    for line in with_lines.lines().map(str::trim) {
        if let Some(section) = line.strip_prefix(".section").and_then(|rest| rest.trim_start().strip_prefix(".text.")) {
            function = section.split(',').next().unwrap_or(section);
        } else if let Some(place) = line.strip_prefix("//## File \"") {
            pending = place.split_once('"');
        } else if let Some(address) = address(line) {
            comments.extend(pending.take().map(|place| ((function, address), place)));
        }
    }
    let mut merged = String::with_capacity(listing.len());
    for line in listing.split_inclusive('\n') {
        if let Some(symbol) = line.trim().strip_prefix("Function : ") {
            function = symbol;
        } else if let Some((file, line_number)) = address(line).and_then(|address| comments.get(&(function, address))) {
            let file = Path::new(file);
            let short = file.strip_prefix(folder).ok().or(file.file_name().map(Path::new)).unwrap_or(file);
            merged += &format!("\t//## File \"{}\"{line_number}\n", short.display());
        }
        merged += line;
    }
    merged
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comment_goes_before_the_instruction_of_its_function_and_address() {
        let with_lines = "\t.section\t.text.b,\"ax\",@progbits\n\t//## File \"/src/./k.cu\", line 3\n/*0000*/ NOP ;\n\
                          \t//## File \"/opt/cuda/math.h\", line 9\n/*0010*/ EXIT ;\n";
        let listing = "Function : a\n/*0000*/ EXIT ;\nFunction : b\n/*0000*/ NOP ;\n/*0010*/ EXIT ;\n";
        let merged = "Function : a\n/*0000*/ EXIT ;\nFunction : b\n\t//## File \"k.cu\", line 3\n/*0000*/ NOP ;\n\
                      \t//## File \"math.h\", line 9\n/*0010*/ EXIT ;\n";
        assert_eq!(super::copy(with_lines, listing, "/src".as_ref()), merged);
    }
}
