use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::*;
use crate::Format::Html;

#[test]
fn only_prose_is_rewritten() {
    assert_rewrites(
        Html,
        &[
            "<!DOCTYPE she>\n<title>she</title><style>she {}</style>\n<p>@</p>\n",
            "<script>if (a<b) '</p> she'</script>@<textarea><p>she</textarea>@",
            "<a href=she title=\"a > she\"\n>@</a> <img alt='she'>@ <!-- > she --> @",
            "<pre>she <pre>she</pre> she</pre>@ <code>she <b>she</b></code> @",
            "<template><p>she</template><svg><text>she</text></svg><svg/>@<math>she</math>",
            "<ul><li>@<li>@<P>@<BR>@ &amp; @ &copy @ < @",
            "<select><option>she</select>@ <b>s</b>he https://a.org/she",
            "<?xml she?><![CDATA[ she ]]>@ <a title='she",
            "@ </a she",
            "<p>@ {{ she }} {% if she %} @ <?php $u->say('she left'); ?> @</p>",
            "<!DOCTYPE a [<!ENTITY e SYSTEM 'secret.txt'>]>&e; @",
        ],
    );
}

#[test]
fn blocks_end_sentences_and_inline_elements_do_not() {
    let text = "<title>Trip</title><h1>A <i>title</i><p>Ana met\n\n  <b>B</b>o &amp; Zo&euml; in \
                <code>a &lt; <i>b</i></code><td>one<br><br>two<div>three";
    let document = read(text, Html);
    let expected = "Trip | A title | Ana met Bo & Zoë in a < b | one | two | three";
    assert_eq!(sentences(&document), expected);
    assert_eq!(headings(&document), "Trip A title");
    let layout = document.layout();
    assert_eq!(layout.prose(Span::new(4, 8)), "met Bo & Zoë");
    assert_eq!(
        &text[layout.bytes(Span::new(5, 8))],
        "B</b>o &amp; Zo&euml;"
    );
}

#[test]
fn an_edit_may_cover_a_reference_and_is_escaped() {
    let layout = read("<p>She&rsquo;s in", Html).layout().into_owned();
    let edit = layout.edit(Span::new(0, 2), "A & <B> is");
    assert_eq!(edit, Some((3..14, "A &amp; &lt;B&gt; is".into())));
}

#[test]
fn deep_nesting_is_read() {
    let text = format!("{}she", "<div><b>".repeat(20_000));
    assert_eq!(read(&text, Html).words(), ["she"]);
    assert_eq!(
        read(&format!("{}she", ">".repeat(20_000)), Format::Markdown).words(),
        ["she"]
    );
}

fn structure(text: &str) -> Vec<Token> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let tokens = Tokenizer::new_with_emitter(text, emitter).flatten();
    tokens
        .filter(|token| !matches!(token, Token::String(_) | Token::Error(_)))
        .collect()
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "she", "she ", "her ", " ", "\n", "\r\n", ".", ";", "<", "&", ">", "&amp;", "&rsquo;s", "<p>", "</p>", "<b>",
    "</b>", "<br>", "<a title='she'>", "<!-- she -->", "<script>she</script>", "<code>she</code>",
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn nothing_but_prose_changes(text in soup(FRAGMENTS, 14), name in hostile_name()) {
        let new = check_prose(&text, Html, &name)?;
        prop_assert_eq!(structure(&new), structure(&text), "in {:?}", new);
    }
}
