import json
import socket
import threading
from dataclasses import dataclass, field

import pytest
from loopback import Handler, serving
from support import KETTLES, path_of

from findsum.models import endpoint

FILING = path_of(KETTLES)
KEY = "made-up-key-123"
REPLY = "Revenue was $819.3 million. Net income was $92.7 million."


@dataclass
class State:
    """`script` has what to do with the next requests, after which they get `text`."""

    models: tuple = ("small",)
    text: str = REPLY
    finish: str = "stop"
    script: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)
    address: str = ""


class Chat(Handler):
    def answer(self):
        self.state.requests.append((self.path, self.headers.get("Authorization"), json.loads(self.body or "null")))
        if self.state.script:
            self.close_connection = True
            return self.state.script.pop(0)(self)
        if self.path == "/v1/models":
            return self.json({"object": "list", "data": [{"id": name} for name in self.state.models]})
        message = {"role": "assistant", "content": self.state.text}
        return self.json({"choices": [{"index": 0, "message": message, "finish_reason": self.state.finish}]})


def refusing(status, message, **headers):
    return lambda server: server.send(status, json.dumps({"error": {"message": message}}).encode(), headers)


def cut_off(server):
    server.send(200, b'{"choices": [{"mess', {"Content-Length": 500})


def silent(server):
    server.state.over.wait(30)


def dripping(server):
    server.send(200, b"", {"Content-Length": 10_000})
    try:
        while not server.state.over.wait(0.02):
            server.wfile.write(b" ")
    except OSError:
        return


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(endpoint, "BACKOFF", 0)
    monkeypatch.setenv("FINDSUM_API_KEY", KEY)
    with serving(Chat, State()) as state:
        yield state
        state.over.set()


def summarize(server, model="#small"):
    return "summarize", FILING, "--section", "roo", "--model", f"{server.address}/v1{model}"


def test_its_output_is_checked_like_any_other(run, server):
    status, out, said = run(*summarize(server))
    assert (status, out.strip()) == (0, "Revenue was $819.3 million. Net income was $92.7 million [unsupported].")
    assert "1 unsupported" in said
    ((path, key, body),) = server.requests
    assert (path, key, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "small")
    assert "$819.3 million" in body["messages"][0]["content"]


def test_a_hidden_section_is_not_sent(run, server):
    run(*summarize(server))
    run(*summarize(server), "--hide", "roo")
    whole, hidden = (body["messages"][0]["content"] for *_, body in server.requests)
    own = json.loads(run("parse", FILING, "--format", "json")[1])["sections"]["roo"]
    assert any(line in str(own) for line in whole.split("Sentences:\n")[1].splitlines())
    assert not any(line in str(own) for line in hidden.split("Sentences:")[1].strip().splitlines())


def test_it_joins_a_benchmark_and_its_key_is_not_shown(run, server, dataset):
    model = f"{server.address}/v1#small"
    status, out, said = run("benchmark", "--dataset", dataset, "--section", "roo", "--models", "lexrank", model)
    assert status == 0
    assert model in out
    assert KEY not in out + said
    assert server.requests


def test_the_only_model_need_not_be_named(run, refusal, server):
    assert run(*summarize(server, ""))[0] == 0
    assert server.requests[-1][2]["model"] == "small"
    server.models = ("small", "large")
    assert "#NAME (it lists small, large)" in refusal(*summarize(server, ""))


def test_only_its_own_key_is_sent(run, server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    monkeypatch.delenv("FINDSUM_API_KEY")
    assert run(*summarize(server))[0] == 0
    assert server.requests[0][1] is None


def test_a_busy_server_and_a_broken_reply_are_tried_again(run, server):
    server.script = [refusing(429, "busy"), cut_off, refusing(503, "loading")]
    assert run(*summarize(server))[1].startswith("Revenue was")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([refusing(401, f"Incorrect key: {KEY}")], "HTTP 401: Incorrect key: [key]; FINDSUM_API_KEY"),
        ([refusing(400, "The context is\ntoo long")], "HTTP 400: The context is too long"),
        ([refusing(307, "moved", Location="/elsewhere")], "HTTP 307"),
        ([refusing(500, "broken")] * 4, "HTTP 500: broken, in 4 tries"),
        ([cut_off] * 4, "cut off, in 4 tries"),
        ([silent], "no whole reply in 0.5 s"),
        ([dripping], "no whole reply in 0.5 s"),
        ([lambda server: server.send(200, b"<html>")], "not JSON"),
        ([lambda server: server.json({"choices": []})], "not a chat completion"),
        ([lambda server: server.json({"choices": [{"message": {"content": None}}]})], "no whole sentence"),
        ([lambda server: server.send(200, b" " * (2**22 + 1))], "over the limit"),
    ],
)
def test_a_failure_gets_one_line(refusal, server, monkeypatch, script, message):
    if "no whole reply" in message:
        monkeypatch.setenv("FINDSUM_API_TIMEOUT", "0.5")
    server.script = list(script)
    line = refusal(*summarize(server))
    assert message in line
    assert KEY not in line
    assert len(server.requests) == len(script)


def test_a_refused_connection_gets_one_line(refusal, server):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # Ours, and not listening.
        url = f"http://127.0.0.1:{held.getsockname()[1]}/v1#small"
        assert "nothing answers there" in refusal("summarize", FILING, "--model", url)


def test_a_key_in_the_url_is_refused_unseen(refusal, server):
    for url in (server.address.replace("//", f"//me:{KEY}@"), f"{server.address}/v1?key={KEY}"):
        assert KEY not in refusal("summarize", FILING, "--model", url)
    assert not server.requests


def test_thoughts_a_cut_sentence_and_words_past_the_limit_are_dropped(run, server):
    server.text, server.finish = (
        "<think>Maybe $5.</think>\nRevenue was $819.3 million. It rose. Costs were $41",
        "length",
    )
    assert run(*summarize(server))[1].strip() == "Revenue was $819.3 million. It rose."
    assert run(*summarize(server), "--words", 5)[1].strip() == "Revenue was $819.3 million."
