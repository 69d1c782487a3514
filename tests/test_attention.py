import copy

import pytest
import tiny
import torch

from findsum.models.neural import led_attention
from findsum.models.neural.backbones import led_from_bart, speed_up
from findsum.models.neural.packed_weights import packed_weights
from findsum.models.neural.shared_beams import sharing_inputs

DEVICE = torch.accelerator.current_accelerator(check_available=True) or "cpu"


def make_model(kind, **changes):
    return tiny.make_model(kind, **changes).to(DEVICE)


def batch(length, lengths):
    generator = torch.Generator().manual_seed(0)
    mask = (torch.arange(length) < torch.tensor(lengths)[:, None]).long()
    ids = torch.randint(3, 800, mask.shape, generator=generator).masked_fill(mask == 0, 1)
    labels = torch.randint(3, 800, (len(ids), 7), generator=generator)
    return {"input_ids": ids.to(DEVICE), "attention_mask": mask.to(DEVICE), "labels": labels.to(DEVICE)}


def assert_same_as_stock(stock, inputs):
    fast = copy.deepcopy(stock)
    speed_up(fast)
    assert list(fast.state_dict()) == list(stock.state_dict())
    outputs = [model(**inputs) for model in (stock, fast)]
    torch.testing.assert_close(outputs[1].logits, outputs[0].logits, atol=2e-4, rtol=1e-4)
    for output in outputs:
        output.loss.backward()
    for (name, theirs), ours in zip(stock.named_parameters(), fast.parameters(), strict=True):
        gradients = [torch.zeros_like(one) if one.grad is None else one.grad for one in (ours, theirs)]
        torch.testing.assert_close(*gradients, atol=2e-4, rtol=1e-3, msg=lambda text, name=name: f"{name}: {text}")


@pytest.mark.parametrize("block", [4, 16, 256])
@pytest.mark.parametrize("global_at", [[], [(0, 0), (1, 0), (2, 0)], [(0, 0), (0, 40), (0, 41), (2, 2)]])
def test_led_has_the_outputs_and_gradients_of_stock(monkeypatch, block, global_at):
    monkeypatch.setattr(led_attention, "_BLOCK", block)
    inputs = batch(70, [70, 33, 5])
    inputs["global_attention_mask"] = torch.zeros_like(inputs["input_ids"])
    for place in global_at:
        inputs["global_attention_mask"][place] = 1
    assert_same_as_stock(make_model("led", dropout=0.0, init_std=0.3, encoder_layers=2), inputs)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("length", [128, 1024])
def test_bigbird_has_the_outputs_and_gradients_of_stock(training, length):
    model = make_model("bigbird", dropout=0.0, init_std=0.3, encoder_layers=2).train(training)
    assert_same_as_stock(model, batch(length, [length, 90]))


@pytest.mark.parametrize("lengths", [[600], [600, 350]])
def test_t5_has_the_outputs_and_gradients_of_stock(lengths):
    assert_same_as_stock(make_model("t5", dropout_rate=0.0, num_layers=2), batch(600, lengths))


def test_led_from_bart_is_bart_on_inputs_within_one_window():
    bart, inputs = make_model("bart", init_std=0.3).eval(), batch(20, [20, 11])
    led = led_from_bart(bart, window=64).to(DEVICE).eval()
    torch.testing.assert_close(led(**inputs).logits, bart(**inputs).logits, atol=1e-4, rtol=1e-4)
    positions = led.get_encoder().embed_positions.weight
    assert len(positions) == 16384
    assert torch.equal(positions[1024:2048], positions[:1024])


@pytest.mark.parametrize("kind", tiny.CONFIGS)
def test_beams_with_shared_inputs_and_packed_weights_write_what_stock_writes(kind):
    stock = make_model(kind, **({} if kind == "t5" else {"init_std": 0.5})).eval()
    fast, inputs = copy.deepcopy(stock), batch(128, [128, 90])
    speed_up(fast)
    inputs = {**inputs, "labels": None, "num_beams": 3, "min_new_tokens": 12, "max_new_tokens": 12}
    with sharing_inputs(fast, 3), packed_weights(fast, 6):
        written = fast.generate(**inputs, no_repeat_ngram_size=2)
    assert torch.equal(written, stock.generate(**inputs, no_repeat_ngram_size=2))


@pytest.mark.parametrize(("weights", "autocast"), [(torch.bfloat16, False), (torch.float32, True)])
def test_half_precision_on_a_cpu_is_left_unpacked(weights, autocast):
    model = tiny.make_model("bart").to(weights).eval()
    inputs = {name: tensor.cpu() for name, tensor in batch(20, [20, 11]).items()}
    with torch.no_grad(), torch.autocast("cpu", enabled=autocast):
        plain = model(**inputs).logits
        with packed_weights(model, 6):
            assert torch.equal(model(**inputs).logits, plain)


def test_a_model_learns_again_after_its_weights_were_packed():
    model, inputs = make_model("bart"), batch(20, [20, 11])
    with packed_weights(model, 6):
        pass
    model(**inputs).loss.backward()
    assert model.get_decoder().layers[0].fc1.weight.grad.any()
