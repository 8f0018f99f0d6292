"""The viewer in a stock Firefox, which Playwright cannot drive: the page reports on itself."""

import http.server
import json
import subprocess

import indoor_soccer_env as soccer

PROBE = """<script>
addEventListener("error", ({ message }) => fetch("/", { method: "POST", body: `"${message}"` }));
const waiting = setInterval(() => {
  if (!document.querySelector("[data-ready]")) return;
  clearInterval(waiting);
  const find = (selector) => document.querySelector(selector), opened = find(".clock").textContent;
  for (const key of ["ArrowRight", "n"])
    find(".play").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const canvas = find("canvas"), { width, height } = canvas;
  const found = {
    opened,
    texts: [".clock", ".mode", ".score"].map((part) => find(part).textContent),
    grass: [...canvas.getContext("2d").getImageData(width / 2 + 25, height / 2 + 90, 1, 1).data],
    fits: find(".controls").getBoundingClientRect().bottom <= innerHeight,
  };
  fetch("/", { method: "POST", body: JSON.stringify(found) });
}, 50);
</script>"""


def test_it_opens_at_a_tick_draws_and_goes_to_a_goal(installed, tmp_path):
    rolling_in = {"ball": (1.5, 0.0), "ball_velocity": (0.1, 0.0)}  # It is in after six ticks.
    game = soccer.record("idle", team_size=(1, 0), start=rolling_in, max_cycles=9)
    game.save_html(tmp_path / "game.html")
    # With no names resolved, Firefox reaches nothing but this test's server.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    reports = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n")
            self.wfile.write((tmp_path / "game.html").read_bytes() + PROBE.encode())

        def do_POST(self):
            reports.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        words = [installed("firefox-esr", "firefox"), "--headless", "--profile", tmp_path]
        address, server.timeout = f"http://127.0.0.1:{server.server_port}/#tick=2", 0.1
        with subprocess.Popen([*words, address], stderr=subprocess.DEVNULL) as firefox:
            for _ in range(1200):
                if not reports:
                    server.handle_request()
            firefox.terminate()

    assert reports[0] == {
        "opened": "2 / 9",
        "texts": ["6 / 9", "goal, home", "1 : 0"],
        "grass": [38, 122, 78, 255],
        "fits": True,
    }
