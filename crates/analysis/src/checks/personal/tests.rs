use super::*;

fn redacted(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    email_addresses(text.as_bytes()).for_each(|address| blank(&mut bytes[address], b'x'));
    home_paths(text.as_bytes()).for_each(|path| blank(&mut bytes[path.user], b'_'));
    String::from_utf8(bytes).unwrap()
}

/// Each text has what is to be found between ‹ and ›.
#[track_caller]
fn assert_found(marked: &[&str], find: fn(&[u8]) -> Vec<std::ops::Range<usize>>) {
    for marked in marked {
        let text = marked.replace(['‹', '›'], "");
        let wanted: Vec<&str> = marked.split('‹').skip(1).filter_map(|rest| rest.split('›').next()).collect();
        let found: Vec<&str> = find(text.as_bytes()).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, wanted, "{text}");
        assert!(find(redacted(&text).as_bytes()).is_empty(), "{}", redacted(&text));
    }
}

#[test]
fn an_address_is_found_in_every_spelling_without_the_syntax_around_it() {
    let texts = [
        r#"<‹ann.lee+gpu@cs.uni.example›>. "\n‹bo@b.org›\012‹cy@c.org› %s‹@d.org›.""#,
        "‹bob@müller.example›, «‹jürgen.müller@uni.de›» ‹иван@почта.рф› 作者‹li@uni.cn›写 ‹张三@qq.com›",
        r"‹ren\u00e9e@uni.fr› ‹ren\\u00e9e@m\u00fcller.de› ‹j\303\274rgen@uni.de› ‹\xc3\xa9ric@uni.fr›",
        "b'‹ann@uni.de›' ‹sean.o'brien@uni.ie› ‹{ann, bo}@uni.edu› ‹ann_@uni.de›--thanks ‹bo@uni.edu›(Bo)",
        "MAIL = ‹ann@her.bakery›",
        "x = \"‹ann@her.bakery›\"; to = ‹bo@uni.de›",
        "// by ‹ann@her.bakery› and ‹bo@tf.uni-kiel.de›",
    ];
    assert_found(&texts, |text| email_addresses(text).collect());
}

#[test]
fn code_is_no_address() {
    let texts = [
        r#"k@rel32@lo+4 "?k@@YAXM@Z.kd" f@PLT memcpy@GLIBC_2.14 @p0 bra.uni done;"#,
        "a@self.weight x@self.net self.q@keys.mT a@layer.bias x@w.T icon@2x.png git@github.com:a/b.git",
        "y = a@b.to(device) + q@k.permute(1, 0) + x@layer.proj + x@np.pi + x@m.weight_ih + f'{a}@b.c'",
    ];
    assert_found(&texts, |text| email_addresses(text).collect());
}

#[test]
fn a_home_path_gives_its_user() {
    let texts = [
        r#"/home/‹ann.lee›/a.cu "C:\\Users\\‹Bo Müller›\\a.cu" /Users/‹cy› is here c:\users\‹di›\a.cu"#,
        "-I/home/‹ann›/inc -isystem/home/‹bo› /data/home/‹cy› -L/mnt/nfs/homes/‹di›/lib file:///home/‹ed›",
        "/home2/‹ann›/x /users/‹bo›/x /home/staff/‹cy›/x /home/d/‹di›/x /home1/01234/‹ed› k.dir/home/‹flo›/k.o",
        r#""\/home\/‹ann›\/a" "in\n/home/‹bo›" /home/‹éric›/x /home/‹\303\251ric›/x "C:\\Users\\‹\u00e9ric›\\a""#,
        "#include \"/home/‹ann›/a.h\"\n#include \"../../home/‹bo›/a.h\"",
        "x.org/home/index https://uni.de/home/news/today /users/list /homework/one/x src/home/a.h",
        "#include \"app/home/views/a.h\"",
    ];
    assert_found(&texts, |text| home_paths(text).map(|path| path.user).collect());
}

#[test]
fn an_escape_is_blanked_as_an_escape_of_the_same_length() {
    assert_eq!(redacted(r#""ren\u00e9e@a.org\n""#), r#""xxx\u00d7xxxxxxx\n""#);
    assert_eq!(redacted(r"j\303\274@a.org /home/\xc3\xa9d/x"), r"x\170\170xxxxxx /home/\x5f\x5f_/x");
    assert_eq!(redacted(r"\\u00e9@a.org"), r"\\u00d7xxxxxx");
}

#[test]
fn no_text_makes_it_panic_or_changes_a_length() {
    let parts: Vec<&str> = r"@ . - / \ % u00e9 303 7 x é 张 home Users a { } , ' org".split(' ').collect();
    for seed in 0..20_000_u64 {
        let pick =
            |place: u64| parts[xxhash_rust::xxh3::xxh3_64(&((seed << 8) | place).to_le_bytes()) as usize % parts.len()];
        let mut text: Vec<&str> = (0..10).map(pick).collect();
        text.insert(5, ["@a.org", "/home/"][seed as usize % 2]);
        assert_eq!(redacted(&text.concat()).len(), text.concat().len());
    }
}
