//! Bodies and query parameters, good and bad.

use serde_json::json;
use triad_server::Settings;

use crate::support::{KAYAK, Served};

#[test]
fn a_record_is_read_however_it_was_saved() {
    let served = Served::new(Settings::default());
    let utf_16 = "\u{feff}{\"text\": \"Zoë left.\"}".encode_utf16();
    for (query, body) in [
        (
            "",
            &b"{\r\n  \"text\": \"Zo\\u00eb left.\"\r\n}\r\n\r\n"[..],
        ),
        ("", "\u{feff}{\"text\": \"Zoë left.\"}".as_bytes()),
        ("", "[{\"text\": \"Zoë left.\"}]".as_bytes()),
        (
            "",
            "[{\"role\": \"user\", \"content\": \"Zoë left.\"}]".as_bytes(),
        ),
        ("", &Vec::from_iter(utf_16.flat_map(u16::to_le_bytes))),
        ("?field=body", "{\"body\": \"Zoë left.\"}".as_bytes()),
        ("?from=text", "Zoë left.".as_bytes()),
        ("?from=text&encoding=macintosh", b"Zo\x91 left."),
    ] {
        let answer = served.post(&format!("/v1/resolve{query}"), body).ok();
        assert_eq!(answer["text"], "Zoë left.");
    }
}

#[test]
fn a_bad_body_is_a_400_with_the_cause() {
    let served = Served::new(Settings::default());
    let nested = format!("{{\"text\": {}", "[".repeat(100_000));
    for (body, cause) in [
        (&b""[..], "no document"),
        (b"Ilse sold her kayak.", "add from=text"),
        (b"{text: \"Ilse\"}", "not a JSON record"),
        (b"{\"text\": \"Ilse", "body:1: "),
        (b"{\"text\": 7}", "`text`"),
        (b"{\"path\": \"story.txt\"}", "neither `text`"),
        (b"{\"text\": \"a\"}\n{\"text\": \"b\"}", "more than one"),
        (b"[{\"text\": \"a\"}, {\"text\": \"b\"}]", "more than one"),
        (b"{\"text\": \"a\"}\nand more", "body:2: "),
        (b"\x1f\x8b\x08\x00", "gzipped"),
        (b"%PDF-1.7\n", "PDF"),
        (nested.as_bytes(), "body:1: "),
    ] {
        for path in ["/v1/resolve", "/v1/rewrite", "/v1/chunk"] {
            served.post(path, body).refused(400, cause);
        }
    }
    assert!(served.model.started.lock().unwrap().is_empty());
    let own_field = r#"{"text": "Ilse left.", "entities": ["PERSON"]}"#;
    (served.post("/v1/resolve", own_field)).refused(400, "own field `entities`");
}

#[test]
fn a_bad_parameter_is_a_400_with_the_cause() {
    let served = Served::new(Settings::default());
    for (path, cause) in [
        ("resolve?words=5", "no parameter `words`"),
        ("resolve?file=story.txt", "no parameter `file`"),
        ("resolve?model=models/mine", "start the server with --model"),
        ("resolve?singletons=yes", "give one of keep, drop"),
        ("resolve?given-mentions=2", "`2` for `given-mentions`"),
        ("resolve?from=pdf", "`pdf` for `from`"),
        ("resolve?from=text&field=body", "no fields"),
        ("resolve?encoding=morse", "not a known encoding"),
        ("rewrite?min_score=0", "takes min-score, "),
        ("rewrite?min-score=90", "from 0 to 1"),
        ("rewrite?min-score=NaN", "from 0 to 1"),
        ("rewrite?style=bold", "`replace` or `annotate`"),
        ("chunk?words=-1", "`-1` for `words`"),
        ("chunk?words=5&words=6", "more than once"),
        ("chunk?words=5&overlap=5", "overlap"),
    ] {
        (served.post(&format!("/v1/{path}"), KAYAK)).refused(400, cause);
    }
}

#[test]
fn the_page_tells_a_files_format_by_its_content() {
    let served = Served::new(Settings::default());
    for body in [
        "Ilse left.",
        "<!DOCTYPE html><p>Ilse left.",
        r#"{"text": "Ilse left."}"#,
    ] {
        let report = served.post("/", body).ok()["report"].take();
        assert!(
            report.as_str().unwrap().contains(">Ilse left.</p>"),
            "{body}"
        );
    }
    (served.post("/", r"{\rtf1\ansi Ilse left.}")).refused(400, "RTF");
}

#[test]
fn a_wrong_path_or_method_is_json_too() {
    let served = Served::new(Settings::default());
    served.get("/v1/absent").refused(404, "/openapi.json");
    let answer = served.get("/v1/resolve");
    assert_eq!(answer.headers["allow"], "POST");
    answer.refused(405, "GET");
}

#[test]
fn an_empty_text_has_no_chunks() {
    let served = Served::new(Settings::default());
    assert_eq!(served.post("/v1/chunk", r#"{"text": ""}"#).ok(), json!([]));
}
