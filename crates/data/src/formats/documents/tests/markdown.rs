use pulldown_cmark::{Event, Options, Parser};

use super::*;
use crate::Format::Markdown;

#[test]
fn only_prose_is_rewritten() {
    assert_rewrites(
        Markdown,
        &[
            "---\ntitle: she\n---\n# Where @ is {#she}\n\n---\nThen @ left.\n---\n",
            "+++\ntitle = 'she'\n+++\nSo @ left.\n",
            "So @ ran `she` and ``a ` she``.\n\n```she\nshe\n```\n\n    she\n",
            "[@](she/a.png \"she\") [@][she] [she] [she][] [[she]]\n\n[she]: she 'she'\n",
            "<https://a.org/she> https://a.org/she www.a.org/?a=she a.org/she and he/@\n",
            "![she](she.png) and [![she](a)](b) @\n",
            "A <a title='she'>@</a> <code>she</code> <!-- she --> @ <kbd>*she*</kbd>\n",
            "<div title='she'>\n@ <b>@</b>\n</div>\n\n<pre>\n\nshe\n\n</pre>\n\n@\n",
            "> <p\n> title='she'>@\n> @</p>\n\n<!--\n\nshe\n\n-->\n",
            "The <script> tag, she said.\n\nThen @ left.\n",
            "| @ | `she` |\n|---|---|\n| a \\| @ | @ |\n",
            "So @[^she] left.\n\n[^she]: As @ said.\n",
            "- [x] @ left\n  1. **@** and _@_ and ~~@~~\n",
            "So $she$ and $$she$$ cost @ $5.\n",
            "> So @\n> said  \n> @ did\\\n> @ \\* &amp; @\n",
            "{{ she }} and {% if she %} @\n",
            "**s**he and she-\nep\n",
        ],
    );
}

#[test]
fn blocks_end_sentences_and_wrapped_lines_do_not() {
    let text =
        "# A title\nAna met\nBo **Lund**&nbsp;in `a b`. `c` ran\n\n- one\n- two\n\n> x\\*y\n> Z";
    let document = read(text, Markdown);
    let expected = "A title | Ana met Bo Lund in a b . | c ran | one | two | x * y Z";
    assert_eq!(sentences(&document), expected);
    assert_eq!(headings(&document), "A title");
    let layout = document.layout();
    assert_eq!(layout.prose(Span::new(3, 8)), "met Bo Lund in a b");
    assert_eq!(&text[layout.bytes(Span::new(4, 6))], "Bo **Lund");
    assert_eq!(&text[layout.bytes(word(7))], "`a b`");
    assert_eq!(layout.edit(Span::new(4, 6), "Cy"), None);
}

#[test]
fn a_name_is_escaped_only_where_it_could_be_markup() {
    for (text, name, expected) in [
        ("she left", "AT&T's C# team", "AT&T's C# team left"),
        ("she left", "1. FC *Köln*", "1\\. FC \\*Köln\\* left"),
        ("**she**, too", "she [Ilse]", "**she [Ilse]**, too"),
        ("she(sic)", "she [Ilse]", "she \\[Ilse\\](sic)"),
        (
            "she\n\n[ilse]: u",
            "she [Ilse]",
            "she \\[Ilse\\]\n\n[ilse]: u",
        ),
        ("[she]\n\n[ilse]: u", "Ilse", "[she]\n\n[ilse]: u"),
        ("a|b\n-|-\nshe|c", "x|y", "a|b\n-|-\nx\\|y|c"),
        ("<p>she</p>", "*A* & B", "<p>*A* &amp; B</p>"),
    ] {
        assert_eq!(rewritten(text, Markdown, name), expected);
    }
}

/// Everything but the text.
fn structure(text: &str) -> Vec<Event<'_>> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_MATH;
    let events = Parser::new_ext(text, options);
    events
        .filter(|event| !matches!(event, Event::Text(_)))
        .collect()
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "she ", "she ", "She. ", "her, ", "she\n", "saw ", "*she* ", "**her**, ", "_she_ ", "~~she~~ ",
    "(she) ", "[she](her) ", "[she] ", "she[a](b) ", "she(a) ", "she; ", "she: ", "![she](her) ", "`she` ",
    "$she$ ", "<b>she</b> ", "she&rsquo;s ", "\\* ", "* ", "` ", "she[^a] ", "\n", "\n\n", "\n# ", "\n> ",
    "\n- ", "\n1. ", "\n- [ ] ", "  \n", "\n\n|she|a|\n|-|-|\n|b|her|\n\n", "\n\n[Ana]: her\n\n",
    "\n\n[^a]: she\n\n", "\n\n```\nshe\n```\n",
];

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn nothing_but_prose_changes(text in soup(FRAGMENTS, 12), name in hostile_name()) {
        let new = check_prose(&text, Markdown, &name)?;
        prop_assert_eq!(structure(&new), structure(&text), "in {:?}", new);
    }
}
