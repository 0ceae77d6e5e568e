//! Headless Chromium, driven through its DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);
/// The protocol is on descriptors 3 and 4. Chromium does not start as root with its sandbox on.
const START: &str = r#"[ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
exec "$0" --headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --window-size=1400,1000 "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

pub struct Browser {
    child: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    sent: u64,
    /// Console messages, exceptions, and requests for anything but the page.
    complaints: Vec<Value>,
    _profile: TempDir,
}

fn find() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let mut all = env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
    all.find(|program| program.is_file())
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let mut browser = Browser::load(page);
        browser.wait_for("main");
        browser
    }

    /// The same, but the page may not be ready.
    pub fn load(page: &Path) -> Self {
        let mut browser = Browser::start(&find().expect("this test needs chromium on the PATH"));
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for method in ["Runtime.enable", "Log.enable", "Network.enable"] {
            browser.call(method, json!({}));
        }
        let url = format!("file://{}", page.display());
        browser.call("Page.navigate", json!({"url": url}));
        browser
    }

    fn start(program: &Path) -> Self {
        let profile = TempDir::new().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", START]).arg(program);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = channel();
        thread::spawn(move || {
            let mut all = output.split(0).map_while(Result::ok);
            all.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        Browser {
            child,
            messages,
            session: None,
            sent: 0,
            complaints: Vec::new(),
            _profile: profile,
        }
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.sent += 1;
        let mut request = json!({"id": self.sent, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = (self.messages.recv_timeout(PATIENCE)).expect("Chromium answers");
            match message["method"].as_str() {
                None => {
                    assert!(message["error"].is_null(), "{method}: {message}");
                    return message["result"].take();
                }
                Some("Network.requestWillBeSent") if is_own(&message["params"]) => {}
                Some(
                    "Network.requestWillBeSent"
                    | "Log.entryAdded"
                    | "Runtime.consoleAPICalled"
                    | "Runtime.exceptionThrown",
                ) => self.complaints.push(message),
                Some(_) => {}
            }
        }
    }

    /// The value of `code`, in which `all` is the elements that match `selector`.
    pub fn ask(&mut self, selector: &str, code: &str) -> Value {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let expression = format!("(all => {code})({all})");
        let question = json!({"expression": expression, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", question);
        assert!(answer["exceptionDetails"].is_null(), "{selector}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn count(&mut self, selector: &str) -> usize {
        self.ask(selector, "all.length").as_u64().unwrap() as usize
    }

    pub fn text(&mut self, selector: &str) -> String {
        let text = self.ask(selector, "all[0].textContent");
        text.as_str().unwrap().to_owned()
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < PATIENCE, "it never happened");
            thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn wait_for(&mut self, selector: &str) {
        self.wait_until(|it| {
            assert_eq!(it.complaints(), "");
            it.count(selector) > 0
        });
    }

    pub fn complaints(&mut self) -> String {
        // Events are only read while an answer is awaited.
        self.call("Runtime.getIsolateId", json!({}));
        self.complaints.iter().map(Value::to_string).collect()
    }

    pub fn focus(&mut self, selector: &str) {
        self.ask(selector, "all[0].focus()");
    }

    pub fn click(&mut self, selector: &str) {
        self.ask(selector, "all[0].click()");
    }

    /// What follows the `#` of the address.
    pub fn hash(&mut self) -> String {
        let hash = self.ask("html", "location.hash.slice(1)");
        hash.as_str().unwrap().to_owned()
    }

    /// As one does who pastes an address.
    pub fn visit(&mut self, hash: &str) {
        self.ask("html", &format!("location.hash = {}", json!(hash)));
    }

    pub fn back(&mut self) {
        let before = self.hash();
        self.ask("html", "history.back()");
        self.wait_until(|it| it.hash() != before);
    }

    pub fn reload(&mut self) {
        self.ask("main", "all[0].remove()");
        self.call("Page.reload", json!({}));
        self.wait_for("main");
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "Tab" => (9, ""),
            "Escape" => (27, ""),
            "End" => (35, ""),
            "Home" => (36, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            letter => (0, letter),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Replaces the text of the field that has the focus.
    pub fn enter(&mut self, text: &str) {
        self.ask(":focus", "all[0].select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Fails if the page logged anything, or asked for anything.
    pub fn finish(mut self) {
        assert_eq!(self.complaints(), "");
    }
}

/// Whether a request is the one that opens the page, or for a module inside it.
fn is_own(request: &Value) -> bool {
    let url = request["request"]["url"].as_str().unwrap_or_default();
    url.starts_with("data:text/javascript,")
        || request["type"] == "Document" && request["initiator"]["type"] == "other"
}

impl Drop for Browser {
    /// Chromium leaves when its pipe closes, and must be gone before its profile is deleted.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
