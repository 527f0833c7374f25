//! The variables, tables and strings that an AMDGCN listing defines.

use memchr::memmem;

/// A variable, table or string.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataObject<'a> {
    /// Its symbol.
    pub symbol: &'a str,
    /// Its size in bytes.
    pub size: u64,
    /// Its first bytes. The rest, up to its size, are zeros.
    pub bytes: Vec<u8>,
    /// The addresses that the linker puts in it.
    pub pointers: Vec<DataPointer<'a>>,
    /// Whether its section can be written when the program runs.
    pub is_writable: bool,
}

/// Eight bytes of a [`DataObject`] that hold the address of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataPointer<'a> {
    /// Where they are in the object.
    pub offset: usize,
    /// The symbol that they point to.
    pub symbol: &'a str,
    /// What is added to its address.
    pub addend: i64,
}

/// The most bytes that the objects of one listing may hold before their trailing zeros.
const MOST_BYTES: usize = 1 << 24;

/// The objects that a listing declares with `.type`, in order. One whose contents cannot be read is left out.
pub fn objects(text: &str) -> Vec<DataObject<'_>> {
    let Some(first) = memmem::find(text.as_bytes(), b"@object") else { return Vec::new() };
    // The section can be chosen before the first object is declared.
    let from = text[..first].rfind(".section").or_else(|| text[..first].rfind('\n')).unwrap_or(0);
    let mut reader = Reader { room: MOST_BYTES, ..Reader::default() };
    text[from..].lines().for_each(|line| reader.line(line.trim_ascii()));
    reader.close();
    reader.objects
}

#[derive(Default)]
struct Reader<'a> {
    objects: Vec<DataObject<'a>>,
    declared: &'a str,
    open: Option<DataObject<'a>>,
    is_writable: bool,
    room: usize,
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str) {
        let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let arguments = rest.split(';').next().unwrap_or("").trim_ascii();
        let mut fields = arguments.split(',').map(|field| field.trim_ascii().trim_matches('"'));
        match word {
            ".type" => {
                self.close();
                self.declared = fields.next().filter(|_| arguments.ends_with("@object")).unwrap_or("");
            }
            ".data" | ".bss" | ".text" | ".rodata" | ".section" => {
                self.close();
                let name = if word == ".section" { arguments.trim_start_matches('"') } else { word };
                self.is_writable =
                    [".data", ".bss"].iter().any(|start| name.starts_with(start)) && !name.starts_with(".data.rel.ro");
            }
            ".comm" | ".lcomm" => {
                if let (Some(symbol), Some(size)) = (fields.next(), fields.next().and_then(count)) {
                    self.objects.push(DataObject { symbol, size, is_writable: true, ..DataObject::default() });
                }
            }
            ".size" | ".ident" | ".amdgpu_metadata" => self.close(),
            _ if word.strip_suffix(':').is_some_and(|label| label.trim_matches('"') == self.declared) => {
                let (symbol, is_writable) = (self.declared, self.is_writable);
                self.open = Some(DataObject { symbol, is_writable, ..DataObject::default() });
            }
            _ if word.is_empty() || word.starts_with(';') || word.ends_with(':') => {}
            _ => self.open = self.open.take().and_then(|object| self.extended(object, word, rest, arguments)),
        }
    }

    fn close(&mut self) {
        self.objects.extend(self.open.take());
    }

    fn extended(
        &mut self,
        mut object: DataObject<'a>,
        word: &str,
        rest: &str,
        list: &'a str,
    ) -> Option<DataObject<'a>> {
        let width = match word {
            ".zero" | ".space" => {
                let (size, byte) = list.split_once(',').unwrap_or((list, "0"));
                let (size, byte) = (count(size)?, integer(byte)? as u8);
                match byte {
                    0 => object.size = object.size.checked_add(size)?,
                    _ => self.append(&mut object, size.try_into().ok()?)?.fill(byte),
                }
                return Some(object);
            }
            ".ascii" | ".asciz" | ".string" => {
                let bytes = string(rest.trim_ascii())?;
                self.append(&mut object, bytes.len())?.copy_from_slice(&bytes);
                object.size += u64::from(word != ".ascii");
                return Some(object);
            }
            ".byte" => 1,
            ".short" => 2,
            ".long" => 4,
            ".quad" => 8,
            _ => return None,
        };
        for value in list.split(',').map(str::trim_ascii) {
            let bytes = integer(value).unwrap_or(0).to_le_bytes();
            self.append(&mut object, width)?.copy_from_slice(&bytes[..width]);
            if integer(value).is_none() {
                let (symbol, addend) = value.split_at(value.find(['+', '-']).unwrap_or(value.len()));
                let addend = if addend.is_empty() { 0 } else { integer(addend.trim_start_matches('+'))? };
                let offset = (width == 8).then(|| object.bytes.len() - width)?;
                object.pointers.push(DataPointer { offset, symbol: symbol.trim_matches('"'), addend });
            }
        }
        Some(object)
    }

    /// Makes room for `length` more bytes, after the zeros that the object ends in.
    fn append<'o>(&mut self, object: &'o mut DataObject<'a>, length: usize) -> Option<&'o mut [u8]> {
        let start = usize::try_from(object.size).ok()?;
        let end = start.checked_add(length)?;
        self.room = self.room.checked_sub(end - object.bytes.len())?;
        object.bytes.resize(end, 0);
        object.size = end as u64;
        Some(&mut object.bytes[start..])
    }
}

fn integer(text: &str) -> Option<i64> {
    let text = text.trim_ascii();
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64),
        None => text.parse::<i128>().ok().map(|value| value as i64),
    }
}

fn count(text: &str) -> Option<u64> {
    integer(text)?.try_into().ok()
}

/// The bytes of the quoted string that `text` starts with. An escape is a letter or up to three octal digits.
fn string(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.strip_prefix('"')?.bytes().peekable();
    let mut bytes = Vec::new();
    loop {
        bytes.push(match rest.next()? {
            b'"' => return Some(bytes),
            b'\\' => match rest.next()? {
                first @ b'0'..=b'7' => {
                    let digits = std::iter::from_fn(|| rest.next_if(|digit| matches!(digit, b'0'..=b'7'))).take(2);
                    digits.fold(first - b'0', |value, digit| (value << 3) | (digit - b'0'))
                }
                b'b' => 8,
                b'f' => 12,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                quoted @ (b'"' | b'\\') => quoted,
                _ => return None,
            },
            byte => byte,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_hold_their_directives_bytes() {
        let text = "\t.type\ttable,@object ; @table\n\t.data\n\t.p2align\t4\ntable:\n\t.short\t-2 ; 0xfffe\n\t.zero\t6\n\
                    \t.quad\tother+16\n\t.zero\t4000000000\n\t.size\ttable, 4000000016\n\
                    \t.type\t.str,@object\n\t.section\t.rodata.str1.1,\"aMS\",@progbits,1\n.str:\n\t.asciz\t\"a;\\n\\2011\"\n\
                    \t.type\todd,@object\nodd:\n\t.uleb128 3\n";
        let [table, string] = &objects(text)[..] else { panic!("two objects can be read") };
        assert_eq!((table.size, &table.bytes[..3], table.is_writable), (4_000_000_016, &[0xfe, 0xff, 0][..], true));
        assert_eq!(table.pointers, [DataPointer { offset: 8, symbol: "other", addend: 16 }]);
        assert_eq!((string.symbol, string.size, &string.bytes[..]), (".str", 6, &b"a;\n\x811"[..]));
        assert!(!string.is_writable);
    }
}
