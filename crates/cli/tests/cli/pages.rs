//! The pages, in a browser.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::{Sandbox, conll};

const TAB: char = '\u{e004}';
const ENTER: char = '\u{e007}';
const ESCAPE: char = '\u{e00c}';
const DOWN: char = '\u{e015}';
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

fn status(browser: &Browser) -> Value {
    browser.value("all('#bar:not([hidden]) #status')[0]?.textContent ?? null")
}

fn listed(browser: &Browser) -> Value {
    browser.value("all('.rows b').filter((at) => at.checkVisibility()).map((at) => at.textContent)")
}

/// Zoë Marr opens it and closes it, and is in the middle as "Zed". Each of 150 towns comes once.
fn novel() -> (Browser, Sandbox) {
    let mut text = String::from("\"Go,\" said Zoë Marr. \"No.\"\n\n");
    let mut zoe = vec![json!({"start": 11, "end": 19})];
    let mut entities = Vec::new();
    for town in 0..150 {
        let mut add = |name: &str, rest: &str| {
            let start = text.chars().count();
            text.extend([name, rest]);
            json!({"start": start, "end": start + name.chars().count()})
        };
        let mention = add(&format!("Town{town}"), " was wet, as it always is.\n\n");
        entities.push(json!({"type": "GPE", "mentions": [mention]}));
        match town {
            74 => zoe.push(add("Zed", " sang.\n\n")),
            149 => zoe.push(add("She", " left.")),
            _ => {}
        }
    }
    entities.push(json!({"id": 7, "name": "Zoë Marr", "type": "PER", "mentions": zoe}));
    let said =
        json!([{"start": 0, "end": 5, "speaker": 7}, {"start": 21, "end": 26, "speaker": null}]);
    page_of(json!({"text": text, "entities": entities, "quotations": said}).to_string())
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

    // The first stops are the cast's heading, its search and its list.
    [TAB; 4].into_iter().for_each(|key| browser.press(key));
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
    let mentions = [json!({"start": 0, "end": 30})];
    let entities = [json!({"id": 1, "name": "\"><img src=x>", "mentions": mentions})];
    let said = [json!({"start": 0, "end": 30, "speaker": 1})];
    let record =
        json!({"id": id, "utterances": utterances, "entities": entities, "quotations": said});
    let (browser, files) = page_of(record.to_string());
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
    assert_eq!(status(&browser), "she 1 of 1");
    let boxes = "all('p[dir]').map((at) => at.getBoundingClientRect())";
    assert_eq!(
        browser.value(&format!(
            "(([a, b]) => a.top === b.top && a.right <= b.left)({boxes})"
        )),
        true
    );
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn the_cast_is_searched_and_filtered_by_keyboard() {
    let (browser, _files) = novel();
    let count = || listed(&browser).as_array().unwrap().len();
    assert_eq!((&listed(&browser)[0], count()), (&json!("Zoë Marr"), 100));
    browser.value("all('.more')[0].click()");
    assert_eq!(count(), 151);
    for (typed, expected) in [
        ("/marr zoe", "Zoë Marr"),
        ("/ZED", "Zoë Marr"),
        ("/n149", "Town149"),
    ] {
        typed.chars().for_each(|key| browser.press(key));
        assert_eq!(listed(&browser), json!([expected]));
        [DOWN, ENTER].into_iter().for_each(|key| browser.press(key));
        assert_eq!(
            browser.value("document.activeElement.textContent"),
            expected
        );
    }
    ['/', ESCAPE, TAB, DOWN]
        .into_iter()
        .for_each(|key| browser.press(key));
    assert_eq!(listed(&browser), json!(["Zoë Marr"]));
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn buttons_keys_and_the_strip_go_through_an_entitys_mentions() {
    let (browser, _files) = novel();
    let bars = "all('.rows path')[0].getAttribute('d').match(/M\\d+/g).map((at) => Math.round(at.slice(1) / 10))";
    assert_eq!(browser.value(bars), json!([0, 5, 10]));
    for (element, number) in [
        (".rows > button", 1),
        ("#strip svg", 2),
        ("#next", 3),
        ("#next", 1),
        ("#previous", 3),
    ] {
        browser.click(&format!("all('{element}')[0]"));
        assert_eq!(status(&browser), format!("Zoë Marr {number} of 3"));
    }
    browser.press('p');
    assert_eq!(browser.value("all('.chosen')[0].textContent"), "Zed");
    assert_eq!(browser.value("scrollY > innerHeight"), true);
    browser.press(ESCAPE);
    assert_eq!((status(&browser), lit(&browser)), (json!(null), json!([])));
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn a_quotation_shows_its_speaker_and_only_the_most_frequent_have_colours() {
    let (browser, _files) = novel();
    let said = "all('q').map((at) => getComputedStyle(at, '::before').content + at.textContent)";
    assert_eq!(
        browser.value(said),
        json!([r#""Zoë Marr""Go,""#, r#""?""No.""#])
    );
    browser.click("all('q')[0]");
    assert_eq!(lit(&browser), json!(["Zoë Marr", "Zed", "She"]));
    browser.press(ESCAPE);
    let colours = "new Set(all('p span').map((at) => getComputedStyle(at).backgroundColor)).size";
    assert_eq!(browser.value(colours), 11);
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn on_a_dark_phone_the_cast_folds_away() {
    let (browser, _files) = novel();
    browser.become_dark_phone();
    let state = "[getComputedStyle(document.body).color, document.documentElement.scrollWidth, all('.cast')[0].open]";
    let expected = json!(["rgb(255, 255, 255)", 360, false]);
    assert_eq!(browser.value(state), expected);
    browser.click("all('summary')[0]");
    browser.click("all('.rows > button')[1]");
    assert_eq!(status(&browser), "Town0 1 of 1");
    assert_eq!(browser.value(state), expected);
}
