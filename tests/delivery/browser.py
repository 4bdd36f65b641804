"""Runs steps of a script inside a page, in a real browser, and prints what each returns.

Usage: browser.py chromium|firefox URL SCRIPT STEP[#ADDRESS]...

A step is an async function of SCRIPT, which may use all that browser.js defines. Each gets the page loaded afresh, in the
same tab. A URL among the steps is the page for those that follow.
"""
import base64
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# WebDriver's character, and the key code, of each key that is not a letter.
KEYS = {"Enter": ("\ue006", 13), "Tab": ("\ue004", 9), "Escape": ("\ue00c", 27), " ": (" ", 32),
        "ArrowLeft": ("\ue012", 37), "ArrowUp": ("\ue013", 38), "ArrowRight": ("\ue014", 39), "ArrowDown": ("\ue015", 40)}
DESKTOP = (1400, 900)


def start(command, **more):
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True, **more)


class Chromium:
    """Speaks the DevTools protocol through a pair of pipes."""

    def __init__(self, profile):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--disable-extensions", "--remote-debugging-pipe",
                 "--disable-features=SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] if os.getuid() == 0 else []
        self.process = start(["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >&2', "sh", *flags, "about:blank"],
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.session, self.events = b"", {}, set()

    def connect(self):
        while not (pages := [target for target in self.call("Target.getTargets")["targetInfos"] if target["type"] == "page"]):
            time.sleep(0.05)
        self.session = self.call("Target.attachToTarget", flatten=True, targetId=pages[0]["targetId"])
        self.call("Page.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def read(self):
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read1() or sys.exit("Chromium ended")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.events.add(message.get("method"))
        return message

    def call(self, method, **params):
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (reply := self.read()):
            pass
        return reply["result"] if "result" in reply else sys.exit(f"{method}: {reply['error']}")

    def load(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        while "Page.loadEventFired" not in self.events:
            self.read()

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        return sys.exit(reply["result"]["description"]) if "exceptionDetails" in reply else reply["result"].get("value")

    def key(self, key):
        text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        code = KEYS[key][1] if key in KEYS else 0
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=text, windowsVirtualKeyCode=code)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def click(self, x, y):
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def resize(self, width, height, phone=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone)

    def screenshot(self):
        return self.call("Page.captureScreenshot")["data"]


class Firefox:
    """Speaks Marionette, on a port of this machine that Firefox picks."""

    def __init__(self, profile):
        settings = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0, "fission.autostart": False,
                    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
                    "dom.ipc.processPrelaunch.enabled": False, "browser.newtabpage.enabled": False}
        Path(profile, "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                                    for name, value in settings.items()))
        self.port = Path(profile, "MarionetteActivePort")
        self.process = start(["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
                             stdout=subprocess.DEVNULL, env={**os.environ, "HOME": profile})

    def connect(self):
        while not (self.port.exists() and self.port.read_text()):
            if self.process.poll() is not None:
                sys.exit("Firefox ended")
            time.sleep(0.1)
        self.stream = socket.create_connection(("127.0.0.1", int(self.port.read_text()))).makefile("rwb")
        self.read()
        self.call("NewSession")
        self.call("SetTimeouts", script=240000)

    def read(self):
        length = b""
        while not length.endswith(b":"):
            length += self.stream.read(1) or sys.exit("Firefox ended")
        return json.loads(self.stream.read(int(length[:-1])))

    def call(self, method, **params):
        message = json.dumps([0, 1, f"WebDriver:{method}", params]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.read()
        return sys.exit(f"{method}: {error['message']}") if error else (result or {}).get("value")

    def load(self, url):
        self.call("Navigate", url=url)

    def evaluate(self, expression):
        script = "window.eval(arguments[0]).then(arguments[1])"
        return self.call("ExecuteAsyncScript", script=script, args=[expression])

    def key(self, key):
        actions = [{"type": kind, "value": KEYS.get(key, key)[0]} for kind in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click(self, x, y):
        actions = [{"type": "pointerMove", "x": round(x), "y": round(y)},
                   {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def resize(self, width, height):
        self.call("SetWindowRect", width=width, height=height)

    def screenshot(self):
        return self.call("TakeScreenshot", full=False)


def run_step(browser, url, script, step):
    name, mark, address = step.partition("#")
    browser.load(f"{url}?{time.monotonic_ns()}{mark}{address}")  # a new address alone would not load it again
    services = {
        "key": browser.key, "click": browser.click, "resize": browser.resize,
        "devtools": lambda method, params: browser.call(method, **params),
        "screenshot": lambda path: Path(path).write_bytes(base64.b64decode(browser.screenshot())),
        "shell": lambda command: subprocess.run(["bash", "-c", command], stdout=sys.stderr).returncode,
    }
    request, *arguments = browser.evaluate(f"(() => {{ {script}\nreturn begin({name}); }})()")
    while request in services:
        request, *arguments = browser.evaluate(f"answerStep({json.dumps(services[request](*arguments))})")
    if request == "failed":
        sys.exit(f"{name}: {arguments[0]}")
    if arguments[0] is not None:
        print(arguments[0])


def main(kind, url, script, *steps):
    for reason in signal.SIGALRM, signal.SIGTERM:
        signal.signal(reason, lambda *_: sys.exit("the browser was stopped before it finished"))
    signal.alarm(240)
    source = Path(__file__).with_suffix(".js").read_text() + Path(script).read_text()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = {"chromium": Chromium, "firefox": Firefox}[kind](profile)
        try:
            browser.connect()
            browser.resize(*DESKTOP)
            for step in steps:
                if step.startswith(("file://", "http://")):
                    url = step
                else:
                    run_step(browser, url, source, step)
        finally:
            if browser.process.poll() is None:
                os.killpg(browser.process.pid, signal.SIGKILL)
            browser.process.wait()


main(*sys.argv[1:])
