//! The server's page, in a browser.

use serde_json::{Value, json};

use super::Server;
use crate::browser::Browser;
use crate::models::{STORY, json_lines};
use crate::support::Sandbox;

const RIGHT: char = '\u{e014}';

fn by_id(id: &str) -> String {
    format!("document.getElementById('{id}')")
}

fn texts(browser: &Browser, selector: &str) -> Value {
    browser.value(&format!("all('{selector}').map((at) => at.textContent)"))
}

fn wait_for_status(browser: &Browser, words: &str) {
    let status = by_id("status");
    browser.wait_for(&format!("{status}.textContent.includes({words:?})"));
}

fn paste_and_resolve(browser: &Browser, text: &str) {
    browser.click(&by_id("text"));
    browser.value("document.activeElement.select()");
    browser.value(&format!(
        "document.execCommand('insertText', false, {})",
        json!(text)
    ));
    browser.click(&by_id("resolve"));
}

fn in_report(browser: &Browser, selector: &str) -> Value {
    browser.in_frame(|| {
        browser.wait_for("all('.prose').length && document.readyState === 'complete'");
        texts(browser, selector)
    })
}

fn open(token: Option<&str>) -> (Browser, Server, Sandbox) {
    let sandbox = Sandbox::with_inputs().and_model();
    let server = Server::start(&sandbox, "--port 0 --model m", token);
    (Browser::at(&server.url), server, sandbox)
}

#[test]
#[ignore = "needs Chromium and ChromeDriver, and downloads the encoder from the hub"]
fn a_text_shows_the_entities_cast_and_rewriting_that_the_commands_give() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "--port 0", None);
    let browser = Browser::at(&server.url);
    let text = "🛶🛶 Ilse Marr sold her kayak to Northgale Bank. She was sorry.";
    sandbox.write("in", text);
    paste_and_resolve(&browser, text);
    wait_for_status(&browser, "2 sentences");

    let names = |all: &[Value]| Value::from_iter(all.iter().map(|one| one["name"].clone()));
    let resolved = sandbox.run("resolve in").json();
    let entities = names(resolved["entities"].as_array().unwrap());
    assert_eq!(in_report(&browser, ".rows b"), entities);
    assert_eq!(in_report(&browser, "summary"), json!(["Entities 1"]));

    let shown =
        || browser.value("all('section').filter((at) => at.checkVisibility()).map((at) => at.id)");
    browser.click(&by_id("cast-tab"));
    assert_eq!(shown(), json!(["cast"]));
    let cast = json_lines(&sandbox.run("cast in --to json").ok());
    assert_eq!(texts(&browser, "td:first-child"), names(&cast));
    assert_eq!(cast.len(), 2);

    browser.press(RIGHT);
    assert_eq!(shown(), json!(["rewritten"]));
    assert_eq!(texts(&browser, "#prose")[0], sandbox.run("rewrite in").ok());
    assert_eq!(
        browser.value("all('mark').map((at) => at.dataset.old)"),
        json!(["her", "She"])
    );

    let loaded = browser.value("performance.getEntriesByType('resource').map((it) => it.name)");
    assert_eq!(loaded, json!([format!("{}/?from=text", server.url)]));
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn markup_in_a_text_stays_text() {
    let (browser, _server, _files) = open(None);
    let text = "<html><img src=x> Zoë said </script><u>she</u> &amp; \"I\" sold her boat.";
    paste_and_resolve(&browser, text);
    wait_for_status(&browser, "sentence");
    assert_eq!(in_report(&browser, ".prose > p"), json!([text]));
    assert_eq!(in_report(&browser, "img, u"), json!([]));
    assert_eq!(texts(&browser, "img, u"), json!([]));
    let rewritten = texts(&browser, "#prose")[0].take();
    assert!(rewritten.as_str().unwrap().starts_with("<html><img src=x>"));
    assert_eq!(browser.in_frame(|| browser.value("origin")), "null");
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn a_file_is_dropped_or_opened_and_a_bad_one_is_explained() {
    let (browser, _server, files) = open(None);
    for (target, name, content) in [
        ("text", "a&lt;b.md", "*Ana* left."),
        ("entities", "page.htm", "<p><i>Ana</i> left."),
    ] {
        files.write(name, content);
        let is_ready = "all('.dropping').length";
        browser.drop_file(&by_id(target), &files.path(name), is_ready);
        wait_for_status(&browser, &format!("{name}: 1 sentence"));
        assert_eq!(in_report(&browser, ".prose > p"), json!(["Ana left."]));
    }

    let choose = |name| browser.type_into(&by_id("file"), files.path(name).to_str().unwrap());
    choose("letter.pdf");
    wait_for_status(&browser, "PDF");
    assert_eq!(browser.value(&format!("{}.hidden", by_id("results"))), true);
    choose("letter.docx");
    browser.wait_for(&format!("!{}.hidden", by_id("results")));
    let expected = files.run("rewrite --model m --to json letter.docx").json();
    assert_eq!(texts(&browser, "#prose")[0], expected["rewritten"]);

    paste_and_resolve(&browser, "Bo rowed home.");
    browser.wait_for(&format!(
        "{}.textContent === 'Bo rowed home.'",
        by_id("prose")
    ));
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn it_asks_for_the_token_and_fits_a_phone() {
    let (browser, server, _files) = open(Some("s3cret"));
    browser.become_dark_phone();
    paste_and_resolve(&browser, STORY);
    wait_for_status(&browser, "needs its token");
    browser.type_into(&by_id("token"), "s3cre\n");
    wait_for_status(&browser, "token is wrong");
    browser.type_into(&by_id("token"), "t\n");
    wait_for_status(&browser, "sentence");
    assert_eq!(browser.value("document.documentElement.scrollWidth"), 360);

    drop(server);
    browser.click(&by_id("resolve"));
    wait_for_status(&browser, "does not answer");
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn another_page_cannot_read_an_answer() {
    let (sandbox, record) = (Sandbox::with_model(), json!({ "text": STORY }));
    let server = Server::start(&sandbox, "--port 0 --model m", None);
    let call = |browser: &Browser| {
        browser.value(&format!(
            "fetch('{}/v1/resolve', {{method: 'POST', body: JSON.stringify({record})}})\
             .then((answer) => answer.status, (error) => error.name)",
            server.url
        ))
    };
    assert_eq!(call(&Browser::at(&server.url)), 200);
    sandbox.write("other.html", "<!DOCTYPE html><title>Other</title>");
    assert_eq!(
        call(&Browser::open(&sandbox.path("other.html"))),
        "TypeError"
    );
}
