//! Headless Chromium, driven through a ChromeDriver of the test's own.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub struct Browser {
    driver: Child,
    session: String,
    agent: ureq::Agent,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        Self::at(&format!("file://{}", page.display()))
    }

    pub fn at(url: &str) -> Self {
        let mut command = Command::new("chromedriver");
        let mut driver = command
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver");
        let mut output = BufReader::new(driver.stdout.take().unwrap());
        let mut lines = output.by_ref().lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        std::thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false);
        let mut browser = Self {
            driver,
            session: format!("http://127.0.0.1:{}/session", port.unwrap()),
            agent: config.build().into(),
        };
        let flags = "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --disable-quic \
                     --no-first-run --disable-background-networking --disable-component-update \
                     --disable-sync --window-size=1200,800";
        let options = json!({"goog:chromeOptions": {"args": Vec::from_iter(flags.split(' '))}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": options}}));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.post("/url", json!({"url": url}));
        browser
    }

    /// The value of a JavaScript expression. `all(selector)` lists elements.
    pub fn value(&self, expression: &str) -> Value {
        let script =
            format!("const all = (at) => [...document.querySelectorAll(at)]; return {expression};");
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    /// Moves the real pointer onto the element that an expression gives.
    pub fn point_at(&self, element: &str) {
        self.value(&format!("{element}.scrollIntoView({{block: 'center'}})"));
        let step = json!({"type": "pointerMove", "origin": self.value(element), "x": 0, "y": 0});
        self.post(
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": [step]}]}),
        );
    }

    /// Clicks the middle of the element that an expression gives.
    pub fn click(&self, element: &str) {
        let steps = [
            json!({"type": "pointerMove", "origin": self.value(element), "x": 0, "y": 0}),
            json!({"type": "pointerDown", "button": 0}),
            json!({"type": "pointerUp", "button": 0}),
        ];
        self.post(
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]}),
        );
    }

    /// Loads the page again, as a narrow screen in dark mode shows it.
    pub fn become_dark_phone(&self) {
        let screen = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true});
        let dark = json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]});
        for (command, params) in [
            ("setDeviceMetricsOverride", screen),
            ("setEmulatedMedia", dark),
        ] {
            let command = format!("Emulation.{command}");
            self.post(
                "/goog/cdp/execute",
                json!({"cmd": command, "params": params}),
            );
        }
        self.post("/refresh", json!({}));
    }

    pub fn press(&self, key: char) {
        let steps = ["keyDown", "keyUp"].map(|step| json!({"type": step, "value": key}));
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": steps}]}),
        );
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let mut response = self
            .agent
            .post(format!("{}{path}", self.session))
            .send(body.to_string())
            .unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        assert!(response.status().is_success(), "{text}");
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }
}

/// For a page that is served.
#[cfg(feature = "serve")]
impl Browser {
    /// Waits until a JavaScript expression is true.
    pub fn wait_for(&self, condition: &str) {
        self.value(&format!(
            "new Promise((done) => setInterval(() => ({condition}) && done(), 20))"
        ));
    }

    /// Types into the element that an expression gives. A file input takes a path.
    pub fn type_into(&self, element: &str, text: &str) {
        let reference = self.value(element);
        let id = reference.as_object().unwrap().values().next().unwrap();
        let path = format!("/element/{}/value", id.as_str().unwrap());
        self.post(&path, json!({ "text": text }));
    }

    /// Drags a file from outside onto the middle of the element that an expression gives, and
    /// drops it once the condition holds.
    pub fn drop_file(&self, element: &str, file: &Path, is_ready: &str) {
        let area = self.value(&format!("{element}.getBoundingClientRect()"));
        let middle =
            |start, size| area[start].as_f64().unwrap() + area[size].as_f64().unwrap() / 2.0;
        let drag = |kind| {
            let data = json!({"items": [], "files": [file], "dragOperationsMask": 1});
            let (x, y) = (middle("x", "width"), middle("y", "height"));
            let params = json!({"type": kind, "x": x, "y": y, "data": data});
            let command = json!({"cmd": "Input.dispatchDragEvent", "params": params});
            self.post("/goog/cdp/execute", command);
        };
        drag("dragEnter");
        drag("dragOver");
        self.wait_for(is_ready);
        drag("drop");
    }

    /// Runs `work` with expressions evaluated in the page's first frame.
    pub fn in_frame<T>(&self, work: impl FnOnce() -> T) -> T {
        self.post("/frame", json!({"id": self.value("all('iframe')[0]")}));
        let outcome = work();
        self.post("/frame", json!({"id": null}));
        outcome
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
