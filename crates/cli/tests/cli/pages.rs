//! The pages, in a browser.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::{Sandbox, conll};

const TAB: char = '\u{e004}';
const LEFT: char = '\u{e012}';
const RIGHT: char = '\u{e014}';

fn page_of(content: impl AsRef<[u8]>) -> (Browser, Sandbox) {
    let sandbox = Sandbox::new();
    sandbox.write("file", content);
    sandbox.run("convert file --to html --out page.html").ok();
    (Browser::open(&sandbox.path("page.html")), sandbox)
}

fn lit(browser: &Browser) -> Value {
    browser.value("all('span.lit').map((at) => at.textContent)")
}

fn mention(text: &str) -> String {
    format!("all('span[data-entity]').findLast((at) => at.textContent === '{text}')")
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn pointing_or_focusing_lights_nested_and_crossing_mentions() {
    let words = "Zoë/(1) sold her/(2|(1) old/(3 kayak/2) shed/3) and she/(1) missed it/(2)";
    let (browser, _files) = page_of(conll("a", words) + &conll("b", "Bram/(1) left"));
    assert_eq!(
        browser.value("all('p[dir]')[0].textContent"),
        "Zoë sold her old kayak shed and she missed it"
    );
    let colour = format!("getComputedStyle({}).backgroundColor", mention("Zoë"));
    let unlit = browser.value(&colour);
    for (text, expected) in [
        ("it", json!(["her old kayak", "it"])),
        ("shed", json!(["old kayak", "shed"])),
        ("her", json!(["Zoë", "her", "she"])),
    ] {
        browser.point_at(&mention(text));
        assert_eq!(lit(&browser), expected);
    }
    assert_ne!(browser.value(&colour), unlit);
    browser.point_at("all('h2')[0]");
    assert_eq!(lit(&browser), json!([]));

    // The first stop is the list of entities.
    [TAB, TAB].into_iter().for_each(|key| browser.press(key));
    assert_eq!(lit(&browser), json!(["Zoë", "her", "she"]));
    [RIGHT, RIGHT]
        .into_iter()
        .for_each(|key| browser.press(key));
    assert_eq!(browser.value("document.activeElement.textContent"), "she");
    browser.press(TAB);
    assert_eq!(lit(&browser), json!(["her old kayak", "it"]));
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn markup_in_a_file_stays_text() {
    let text = "</p><script>window.ran = 1</script><img src=x onerror='window.ran = 1'> &amp; <!--";
    let id = format!("</title>{text}");
    let utterances = [json!({"speaker": format!("\">{text}"), "text": text})];
    let (browser, files) =
        page_of(json!({"id": id, "utterances": utterances, "clusters": [[[0, 30]]]}).to_string());
    let state = "[window.ran ?? 0, all('script').length, all('img').length, all('article h2')[0].textContent, all('p[dir]')[0].textContent, performance.getEntriesByType('resource').length]";
    assert_eq!(browser.value(state), json!([0, 1, 0, id, text, 0]));
    files.write("other", json!({"id": id, "text": text}).to_string());
    files.run("score file other --html report.html").ok();
    assert_eq!(
        Browser::open(&files.path("report.html")).value(state),
        json!([0, 1, 0, id, text, 0])
    );
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn a_book_lights_and_reaches_its_last_mention() {
    let mentions = (0..30_000).map(|at| format!("name{at}/({}) and so on", at % 9_999));
    let (browser, _files) = page_of(conll("book", &Vec::from_iter(mentions).join(" ")));
    browser.value(&format!("{}.focus()", mention("name2")));
    assert_eq!(
        lit(&browser),
        json!(["name2", "name10001", "name20000", "name29999"])
    );
    browser.press(LEFT);
    assert_eq!(
        browser.value("document.activeElement.textContent"),
        "name29999"
    );
    let in_view = "new Promise((done) => setTimeout(() => { const box = document.activeElement.getBoundingClientRect(); done(box.top >= 0 && box.bottom <= innerHeight); }, 500))";
    assert_eq!(browser.value(in_view), true);
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn the_report_has_key_and_response_side_by_side() {
    let sandbox = Sandbox::with_pair();
    sandbox.run("score key response --html report.html").ok();
    let browser = Browser::open(&sandbox.path("report.html"));
    let labels =
        browser.value("all('[data-label]').map((at) => `${at.dataset.label} ${at.textContent}`)");
    assert_eq!(labels, json!(["span her kayak", "split she", "span kayak"]));
    browser.point_at(&mention("she"));
    assert_eq!(lit(&browser), json!(["Zoë", "her", "she", "she"]));
    let boxes = "all('p[dir]').map((at) => at.getBoundingClientRect())";
    assert_eq!(
        browser.value(&format!(
            "(([a, b]) => a.top === b.top && a.right <= b.left)({boxes})"
        )),
        true
    );
}
