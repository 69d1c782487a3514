import json
import re
import socket
import threading
from dataclasses import dataclass, field

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Handler, serving
from support import KETTLES, path_of

import findsum
from findsum.models import chat_server, endpoint
from findsum.models.completions import most_tokens, read_completion

pytestmark = pytest.mark.usefixtures("shared_readings", "shared_briefs")

FILING = path_of(KETTLES)
KEY = "made-up-key-123"
REPLY = "Revenue was $819.3 million. Net income was $92.7 million."
TRUE = "Revenue was $819.3 million. Net income was $73.1 million."


@dataclass
class State:
    """`script` has what to do with the next requests, after which they get `text`."""

    models: tuple = ("small",)
    text: str = REPLY
    finish: str = "stop"
    context: int = 10**6
    overflow: object = None  # What it does with a prompt that is too long.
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
        body = json.loads(self.body)
        tokens = tokens_in(body)
        if tokens + body.get("max_tokens", 0) > self.state.context:
            return self.state.overflow(self)
        return replying(self.state.text, self.state.finish, {"prompt_tokens": tokens})(self)


def tokens_in(body):
    return sum(len(re.findall(r"[A-Za-z]+|\S", message["content"])) for message in body["messages"])


def replying(content, finish="stop", usage=None, **fields):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **fields}, "finish_reason": finish}
    return lambda server: server.json({"choices": [choice], "usage": usage})


def rejecting(**error):
    return lambda server: server.send(400, json.dumps({"error": error}).encode())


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


@pytest.fixture(scope="module")
def shared_briefs():
    """Every test here has the default selectors, so an example's brief is made once."""
    make, known = endpoint.brief_of, {}

    def brief_of(document, selectors):
        if document.example not in known:
            known[document.example] = make(document, selectors)
        return known[document.example]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(endpoint, "brief_of", brief_of)
        yield


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(chat_server, "BACKOFF", 0)
    monkeypatch.setenv("FINDSUM_API_KEY", KEY)
    with serving(Chat, State()) as state:
        yield state
        state.over.set()


def summarize(server, model="#small"):
    return "summarize", FILING, "--section", "roo", "--model", f"{server.address}/v1{model}"


def test_its_output_is_checked_like_any_other(run, server):
    status, out, said = run(*summarize(server), "--no-repair")
    assert (status, out.strip()) == (0, "Revenue was $819.3 million. Net income was $92.7 million [unsupported].")
    assert "1 unsupported" in said
    ((path, key, body),) = server.requests
    assert (path, key, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "small")
    assert "$819.3 million" in body["messages"][0]["content"]


def prompts(server):
    return [body["messages"][-1]["content"] for *_, body in server.requests]


def test_the_whole_discussion_is_sent_but_never_a_hidden_section(run, server):
    server.text = TRUE
    assert run(*summarize(server))[2] == ""
    run(*summarize(server), "--hide", "roo")
    run(*summarize(server), "--hide", "liquidity")
    whole, no_roo, no_liquidity = prompts(server)
    roo, liquidity = (
        [line for line in section.text.splitlines() if len(line) > 60]
        for section in findsum.read_filing(FILING).sections.values()
    )
    assert all(line in whole for line in roo + liquidity) and "Key facts:\n" in whole and "\n| " in whole
    assert not any(line in no_roo for line in roo) and "Facts:" in no_roo
    assert all(line in no_liquidity for line in roo) and not any(line in no_liquidity for line in liquidity)


@pytest.mark.parametrize("hide", [(), ("--hide", "roo")])
def test_a_small_context_gets_what_fits_and_that_is_said(run, server, hide):
    server.text = TRUE
    status, _, said = run(*summarize(server), "--context", 1000, *hide)
    ((*_, body),) = server.requests
    assert status == 0 and said.count("\n") == 1 and "the context has 1,000 tokens, so the model read only" in said
    assert ("sentences" if hide else "most salient") in said
    assert 350 < most_tokens(prompts(server)[0]) <= 1000 - body["max_tokens"] and "$819.3 million" in prompts(server)[0]


@pytest.mark.parametrize(
    ("overflow", "cause"),
    [
        (replying("Half of it.", usage={"prompt_tokens": 1026}), "cut the prompt to 1,026 tokens"),
        (replying("It wa", "length", {"prompt_tokens": 1480, "completion_tokens": 20}), "stopped its reply at 1,500"),
        (rejecting(message="This model's maximum context length is 1500 tokens.", param="max_tokens"), "has 1,500"),
        (rejecting(type="exceed_context_size_error", n_prompt_tokens=3000, n_ctx=1500), "has 1,500"),
        (rejecting(message="prompt is too long: 3000 tokens > 1500 maximum"), "has 1,500"),
        (rejecting(message="The prompt has 3000 tokens, but the model takes at most 1500, prompt and"), "has 1,500"),
        (rejecting(message="Too long.", code="context_length_exceeded"), "refused a longer prompt"),
    ],
    ids=["ollama", "stopped", "vllm", "llama.cpp", "anthropic", "transformers", "no size"],
)
def test_a_context_that_proves_too_small_is_learned_once(run, server, overflow, cause):
    server.text, server.context, server.overflow = TRUE, 1700, overflow
    status, out, said = run("summarize", FILING, FILING, *summarize(server)[2:])
    assert status == 0 and out.count(TRUE) == 2 and said.count(cause) == said.count("the model read only") == 2
    assert len(server.requests) == 3


def test_wrong_numbers_go_back_with_what_the_filing_has(run, server):
    half = "Revenue was $819.3 million. Net income was $73.1 million. Operating income was $55.5 million."
    server.script = [replying(half.replace("73.1", "92.7")), replying(half), replying(TRUE)]
    status, out, said = run(*summarize(server))
    assert (status, out.strip()) == (0, TRUE) and "2 sent back, 2 mended or removed, 0 left" in said
    _, first, second = prompts(server)
    assert '$92.7 million, in "Net income was $92.7 million."' in first and "the filing has $73.1 million" in first
    assert "819.3" not in first and "$55.5 million" in second and "Net income" not in second


@pytest.mark.parametrize(
    "second",
    [
        replying(REPLY),
        replying("I am sorry for the mistake."),
        replying("Revenue was $555.5 million. Net income was $92.7 million."),
        replying(TRUE + " Costs were $4", "length"),
        refusing(400, "no"),
    ],
    ids=["the same", "no summary", "worse", "cut", "refused"],
)
def test_a_repair_that_is_no_better_leaves_the_first_reply_marked(run, server, second):
    server.script = [replying(REPLY), second]
    status, out, said = run(*summarize(server))
    assert (status, out.strip()) == (0, "Revenue was $819.3 million. Net income was $92.7 million [unsupported].")
    assert "0 mended or removed, 1 left marked" in said and len(server.requests) == 2


def test_there_are_at_most_two_rounds(run, server):
    wrong = ["Net income was $92.7 million.", "Operating income was $55.5 million.", "Gross profit was $11.1 million."]
    server.script = [replying(" ".join(["Revenue was $819.3 million.", *wrong[at:]])) for at in range(4)]
    assert run(*summarize(server))[1].count("[unsupported]") == 1 and len(server.requests) == 3


@pytest.mark.filterwarnings("ignore:too few companies")
def test_a_benchmark_keeps_the_first_reply_unless_asked(run, refusal, server, dataset):
    model, options = f"{server.address}/v1#small", ("benchmark", "--dataset", dataset, "--section", "roo", "--limit", 1)
    run(*options, "--models", model)
    findsum.score(findsum.load_summarizer(model), dataset, section="roo", limit=1)
    assert len(server.requests) == 2
    assert f"{model}, repaired" in run(*options, "--models", model, "--repair")[1] and len(server.requests) == 4
    assert "go with an endpoint" in refusal(*options, "--models", "lead", "--repair")
    assert "go with an endpoint" in refusal("summarize", FILING, "--context", 4096)


def test_a_reasoning_models_parameters_are_learned_once(run, server):
    server.text = TRUE
    server.script = [
        rejecting(message="Use 'max_completion_tokens' instead.", param="max_tokens"),
        rejecting(message="Unsupported value: 'temperature' does not support 0 with this model.", param=None),
    ]
    assert run("summarize", FILING, "--model", f"{server.address}/v1#small")[0] == 0
    *_, (*_, last) = server.requests
    assert len(server.requests) == 4 and set(last) == {"model", "messages", "max_completion_tokens"}
    assert last["max_completion_tokens"] > 8000


THOUGHT = "Okay, the user wants a summary. Maybe it was $5 million. Or perhaps"


@pytest.mark.parametrize(
    "reply",
    [
        replying(f"<think>{THOUGHT}</think>{TRUE}"),
        replying(f"{THOUGHT}\n</think>\n\n{TRUE}"),
        replying(f"<thinking>{THOUGHT}</thinking>{TRUE}<thinking>{THOUGHT}"),
        replying(f"[THINK]{THOUGHT}[/THINK]{TRUE}"),
        replying(f"<|channel|>analysis<|message|>{THOUGHT}<|end|><|channel|>final<|message|>{TRUE}"),
        replying(TRUE, reasoning_content=THOUGHT),
        replying(
            [{"type": "thinking", "text": THOUGHT}, *({"type": "text", "text": one} for one in (TRUE[:9], TRUE[9:]))]
        ),
    ],
)
def test_thinking_is_no_part_of_the_summary(run, server, reply):
    server.script = [reply]
    assert run(*summarize(server))[1].strip() == TRUE


@pytest.mark.parametrize(
    "spent",
    [replying(f"<think>{THOUGHT}", "length"), replying(THOUGHT, "length"), replying(None, "length", reasoning=THOUGHT)],
)
def test_thinking_that_spends_the_limit_gets_more_and_then_one_line(run, refusal, server, spent):
    server.script = [spent, replying(TRUE)]
    assert run(*summarize(server))[1].strip() == TRUE
    first, second = (body["max_tokens"] for *_, body in server.requests)
    assert second == first + 8000
    for context in ((), ("--context", 4096)):
        server.script = [spent] * 3
        assert "tokens thinking" in refusal(*summarize(server), *context)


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
    server.script = [refusing(429, "busy"), cut_off, refusing(529, "overloaded")]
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
        ([replying("Revenue was $819.3 million. It", "content_filter")], "content filter"),
        ([replying(None, refusal="No.")], "refused"),
        ([replying({"text": 1})], "not a chat completion"),
        ([replying(TRUE, usage={"prompt_tokens": 300})], "cut the prompt to 300 tokens"),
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


@given(st.lists(st.sampled_from(["<think>secret</think>", "[THINK]secret[/THINK]", "Sales rose. ", "\n"])), st.data())
def test_no_cut_of_a_reply_shows_its_thinking(pieces, data):
    whole = "".join(pieces)
    content = whole[: data.draw(st.integers(0, len(whole)))]
    assert (
        "sec" not in read_completion({"choices": [{"message": {"content": content}, "finish_reason": "length"}]}).text
    )
