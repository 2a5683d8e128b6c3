use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::super::Docx;
use super::*;

const NAMESPACES: &str = "xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main' \
    xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006'";

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn members(bytes: &[u8]) -> Vec<(String, String)> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = archive.len();
    let member = |index| {
        let (mut member, mut content) = (archive.by_index(index).unwrap(), String::new());
        member.read_to_string(&mut content).unwrap();
        (member.name().unwrap().into_owned(), content)
    };
    (0..count).map(member).collect()
}

/// In `body`, `{` and `}` stand for the tags around the text of a run.
fn part(root: &str, body: &str) -> String {
    let body = body.replace('{', "<w:r><w:t>").replace('}', "</w:t></w:r>");
    format!("<?xml version='1.0'?>\n<w:{root} {NAMESPACES}>{body}</w:{root}>")
}

fn file(body: &str, note: &str) -> Vec<u8> {
    let relationships = "<Relationships><Relationship Type='a/styles' Target='styles.xml'/>\
        <Relationship Type='a/footnotes' Target='/word/notes.xml'/></Relationships>";
    let styles = "<w:style w:styleId='Titre1'><w:name w:val='heading 1'/></w:style>";
    zipped(&[
        ("word/document.xml", &part("document", body)),
        ("word/_rels/document.xml.rels", relationships),
        ("word/styles.xml", &part("styles", styles)),
        (
            "word/notes.xml",
            &part("footnotes", &format!("<w:p>{note}</w:p>")),
        ),
        ("word/media/she.txt", "she"),
    ])
}

fn written(bytes: &[u8], name: &str) -> Vec<u8> {
    let docx = Docx::read(bytes.to_vec()).unwrap();
    docx.write(&replace_pronouns(&docx.document(String::new()), name).0)
        .unwrap()
}

fn text_box(choice: &str, fallback: &str) -> String {
    let content = |text| format!("<w:txbxContent><w:p>{text}</w:p></w:txbxContent>");
    let (choice, fallback) = (content(choice), content(fallback));
    format!(
        "<w:r><mc:AlternateContent><mc:Choice>{choice}</mc:Choice>\
         <mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent></w:r>"
    )
}

#[test]
fn the_text_is_the_prose_as_it_reads() {
    let body = format!(
        "<w:p><w:pPr><w:pStyle w:val='Titre1'/><w:tabs><w:tab/></w:tabs></w:pPr>{{A trip}}</w:p>\
         <w:p>{{An}}{{a &amp;}}{}{{ Bo}}<w:r><w:tab/><w:t>left</w:t><w:br/></w:r>\
         <w:del><w:r><w:delText>late</w:delText></w:r></w:del><w:ins>{{early}}</w:ins></w:p>\
         <w:tbl><w:tr><w:tc><w:p>{{one}}</w:p></w:tc><w:tc><w:p>{{two}}</w:p></w:tc></w:tr></w:tbl>",
        text_box("{box}", "{box}")
    );
    let document = Docx::read(file(&body, "{note}"))
        .unwrap()
        .document("a".into());
    let expected = "A trip\n\nAna & Bo\tleft\nearly\n\nbox\n\none\n\ntwo\n\nnote";
    assert_eq!(document.layout().text(), expected);
    assert_eq!(headings(&document), "A trip");
}

#[test]
fn only_prose_is_rewritten() {
    let field = |kind| format!("<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>");
    let [begin, separate, end] = ["begin", "separate", "end"].map(field);
    for case in [
        "<w:hyperlink w:anchor='she'>{@}</w:hyperlink><w:moveFrom>{ she}</w:moveFrom>".into(),
        format!(
            "{begin}<w:r><w:instrText>REF she</w:instrText></w:r>{separate}{{she}}{end}{{, @}}"
        ),
        "<w:fldSimple w:instr='she'>{she}</w:fldSimple>{, @}".into(),
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>she </w:t></w:r>{@.}".into(),
        "<w:r><w:rPr><w:rStyle w:val='VerbatimChar'/></w:rPr><w:t>she</w:t></w:r>".into(),
        text_box("{@}", "{@}"),
        text_box("{she}", "{she left}"),
    ] {
        let with = |word| {
            file(
                &format!("<w:p>{}</w:p>", case.replace('@', word)),
                &format!("{{{word}}}"),
            )
        };
        assert_eq!(
            members(&written(&with("she"), "Ana")),
            members(&with("Ana"))
        );
    }
}

#[test]
fn a_word_over_two_runs_goes_to_the_first_and_spaces_are_kept() {
    let new = written(&file("<w:p>{s}{he left}</w:p>", ""), "A & <B>");
    let runs = "<w:p>{A &amp; &lt;B&gt;}<w:r><w:t xml:space=\"preserve\"> left}</w:p>";
    assert_eq!(members(&new), members(&file(runs, "")));
}

#[test]
fn other_files_are_refused_by_name() {
    let compound = |name: &str| {
        let name = name.encode_utf16().flat_map(u16::to_le_bytes);
        Vec::from_iter(
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
                .iter()
                .copied()
                .chain(name),
        )
    };
    let main = |xml: &str| zipped(&[("word/document.xml", xml)]);
    let names = Vec::from_iter((0..10_001).map(|number| number.to_string()));
    let mut many = ZipWriter::new(Cursor::new(Vec::new()));
    names.iter().for_each(|name| {
        many.add_directory(name, SimpleFileOptions::default())
            .unwrap()
    });
    // The size of the first member, in the central directory.
    let mut large = main("<a/>");
    let entry = large.windows(4).position(|at| at == b"PK\x01\x02").unwrap();
    large[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    let deep = "<w:p>".repeat(50_000) + &"</w:p>".repeat(50_000);
    for (bytes, message) in [
        (compound("WordDocument"), "such as a .doc: save it as .docx"),
        (compound("EncryptedPackage"), "without a password"),
        (zipped(&[("xl/workbook.xml", "")]), "an Excel workbook"),
        (zipped(&[("a.txt", "")]), "no Word document"),
        (b"Ana left.".to_vec(), "not a .docx"),
        (file("", "")[..200].to_vec(), "damaged"),
        (main("<a>"), "damaged: word/document.xml"),
        (
            main("<!DOCTYPE a [<!ENTITY e SYSTEM 'secret.txt'>]><a>&e;</a>"),
            "has a DTD",
        ),
        (main(&part("document", &deep)), "limit of 200 levels"),
        (
            many.finish().unwrap().into_inner(),
            "limit of 10000 members",
        ),
        (large, "once unpacked"),
    ] {
        let error = Docx::read(bytes).unwrap_err().cause.to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// The names of the elements.
fn structure(xml: &str) -> Vec<String> {
    let tree = roxmltree::Document::parse(xml).unwrap();
    let elements = tree.descendants().filter(roxmltree::Node::is_element);
    elements
        .map(|element| element.tag_name().name().to_owned())
        .collect()
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "{she}", "{ her }", "{s}", "{h}", "{e}", "{ }", "{}", "{&amp;é}", "{<![CDATA[<she ]]>}", "{ s<!---->he }",
    "<w:r><w:tab/></w:r>", "<w:r><w:br/></w:r>", "</w:p><w:p>", "<w:ins>{she }</w:ins>",
    "<w:fldSimple>{she}</w:fldSimple>",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nothing_but_prose_changes(runs in soup(FRAGMENTS, 12), name in hostile_name()) {
        let old = file(&format!("<w:p>{runs}</w:p>"), "");
        let docx = Docx::read(old.clone()).unwrap();
        prop_assert_eq!(&docx.write(&[]).unwrap(), &old);
        let (edits, expected) = replace_pronouns(&docx.document(String::new()), &name);
        let new = docx.write(&edits).unwrap();
        let (before, after) = (members(&old), members(&new));
        prop_assert_eq!(structure(&after[0].1), structure(&before[0].1));
        prop_assert_eq!(&after[1..], &before[1..]);
        prop_assert_eq!(visible_prose(&Docx::read(new).unwrap().document(String::new())), expected);
    }

    #[test]
    fn a_damaged_file_is_refused_or_keeps_its_prose(at in any::<prop::sample::Index>(), byte: u8) {
        let mut bytes = file("<w:p>{she left}</w:p>", "");
        *at.get_mut(&mut bytes) = byte;
        let read = |bytes| Docx::read(bytes).map(|docx| visible_prose(&docx.document(String::new())));
        if let Ok(Ok(new)) = Docx::read(bytes).map(|docx| docx.write(&[(0..3, "Ana".into())])) {
            prop_assert_eq!(read(new).unwrap(), "Analeft");
        }
    }
}
