use super::*;
use crate::Format::{Srt, Vtt};

#[test]
fn only_the_words_of_cues_are_rewritten() {
    assert_rewrites(
        Srt,
        &[
            "1\n00:00:01,000 --> 00:00:02,000 X1:1\n{\\an8}<font face=\"she\">@</font>\n- @\\N@\n\n\n",
            "\n0:0:1.0-->0:0:2.0\n@ < @\n\n@\n2\n00:00:03,000 --> 00:00:04,000\n@",
        ],
    );
    assert_rewrites(
        Vtt,
        &[
            "WEBVTT she\nKind: she\n\nSTYLE\n::cue(she) {}\n\nREGION\nid:she\n\nNOTE she\n\
             00:01.000 --> 00:02.000\nshe\n\nshe\n00:01.000 --> 00:02.000 region:she\n\
             <v she>@ <c.she>@</c> <00:01.500>@\n \nNOTE\nshe\n",
            "WEBVTT\n\n00:01.000 --> 00:02.000\n \n@\n00:02.000 --> 00:03.000\nNOTE @\n",
        ],
    );
}

#[test]
fn a_sentence_runs_across_cues_until_the_speaker_changes() {
    let text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v.loud Ana &amp; Bo>We met\nCy and\n\n\
                00:02.000 --> 00:03.000\n<v Ana &amp; Bo>left</v> hm\n<v Cy>so\n\n\
                00:03.000 --> 00:04.000\n- yes\n- no\n";
    let document = read(text, Vtt);
    assert_eq!(
        sentences(&document),
        "We met Cy and left | hm | so | - yes | - no"
    );
    let speakers = document.speakers().unwrap();
    let some = [0, 4, 5, 6, 7].map(|at| speakers[at].as_deref());
    assert_eq!(
        some,
        [Some("Ana & Bo"), Some("Ana & Bo"), None, Some("Cy"), None]
    );
}

#[test]
fn a_cue_number_is_not_prose_and_a_spoken_number_is() {
    let text = "1\r0:01,0 --> 0:02,0\rIn\r1984\r\r2\r0:02,0 --> 0:03,0\rshe left.\r";
    assert_eq!(sentences(&read(text, Srt)), "In 1984 she left .");
}

#[test]
fn webvtt_escapes_a_name_and_subrip_cannot() {
    let cue = "WEBVTT\n\n0:01.0 --> 0:02.0\n";
    for (format, name, expected) in [
        (Vtt, "A & <B>", "A &amp; &lt;B&gt;"),
        (Srt, "A & B", "A & B"),
        (Srt, "<B>", "she"),
    ] {
        assert_eq!(
            rewritten(&format!("{cue}she"), format, name),
            format!("{cue}{expected}")
        );
    }
}

#[test]
fn a_file_that_is_not_subtitles_is_refused() {
    for (format, message) in [
        (Srt, "a:2: no SubRip cue"),
        (Vtt, "a:2: a WebVTT file starts"),
    ] {
        let error = Document::from_markup("a", "\nAna left.\n", format).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
    }
}

/// The lines without a word of a cue, and the tags of the others.
fn structure(text: &str) -> Vec<String> {
    let line =
        |line: &str| match line.is_empty() || line.contains("-->") || line.starts_with("NOTE") {
            true => line.to_owned(),
            false => line.matches('<').collect(),
        };
    text.lines().map(line).collect()
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "she ", "her", " saw ", ". ", "- ", "->", "\n", "<i>she</i> ", "{\\an8}", "&amp; ", "<v she>",
    "\n\n2\n00:01.000 --> 00:02.000\n", "\n00:01.000 --> 00:02.000\n",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn nothing_but_prose_changes(cues in soup(FRAGMENTS, 12), name in hostile_name()) {
        let text = format!("WEBVTT\n\nNOTE she\n\n1\n00:00.000 --> 00:01.000\n{cues}");
        for format in [Srt, Vtt] {
            let new = check_prose(&text, format, &name)?;
            prop_assert_eq!(structure(&new), structure(&text), "in {:?}", new);
        }
    }
}
