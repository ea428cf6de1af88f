import pytest

from sota_tracker.registry.method_facts import get_name_facts, get_registry_facts
from sota_tracker.registry.method_names import parse_method_name
from sota_tracker.registry.registry import get_builtin_registry


@pytest.mark.parametrize(
    "spellings",
    [
        ("meta/llama-3.1-70b-instruct", "Llama 3.1 Instruct (70B)", "LLama3.1 70B Inst."),
        ("meta-llama/Llama-2-13b-hf", "LLaMA2-13B", "Llama 2 13B Base", "Meta-Llama-2-13B"),
        ("Claude Sonnet-4", "Claude4 Sonnet", "anthropic/claude-sonnet-4-20250514"),
        ("claude-opus-4-6", "Claude 4.6 Opus", "claude-opus-4-6_unknown"),
        ("google/gemma-2-9b-it", "Gemma 2 Instruct (9B)"),
        ("Whisper Large-v3", "openai/whisper-large-v3"),
        ("gpt-4o-2024-05-13", "GPT-4o (May 13, 2024)", "gpt4o_20240513"),
        ("o3-2025-04-16_high", "o3 (high)", "OpenAI o3, high reasoning effort"),
        ("Qwen-1_8B", "Qwen 1.8B"),
        ("Qwen2.5-0.5B", "qwen2.5-500m"),
        ("Qwen3-235B-A22B", "Qwen 3 235B"),
        ("fireworks/deepseek-v3p2", "DeepSeek-V3.2"),
        ("Swin-T", "SwinT", "Swin-Tiny", "swin_tiny_patch4_window7_224"),
        ("YOLOv5m", "YOLOv5-M"),
        ("Mask R-CNN (R50)", "MaskRCNN ResNet-50"),
        ("QwenVL-Max", "qwen-vl-max"),
        ("Net - 8B - Instruct", "net-8b-instruct"),
        ("m-4.7", "M 4.7"),
        ("microsoft/phi-2", "Phi-2 (2.7B)"),
        ("Llama 4 Scout", "Llama 4 Scout 17B", "Llama 4 Scout (109B)"),
        ("google/vit-base-patch16-224", "ViT-B/16", "vit_base_patch16_224"),
        ("DeepLabv3+", "DeepLab V3 Plus"),
        (
            "Net (Swin-B)",
            "Net w/ Swin-B",
            "Net with Swin-B backbone",
            "Net + Swin-B",
            "Swin-B + Net",
        ),
        ("Net (ResNeXt-101)", "Net X-101"),
    ],
)
def test_spellings_have_one_key(spellings):
    assert len({parse_method_name(name).key for name in spellings}) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("o3", "o3-mini", "o3 (high)", "o3 (low)"),
        ("Qwen3-4B", "Qwen3.5-4B", "Qwen3-4B-Base", "Qwen3-4B-FP8", "Qwen3-4B-Thinking-2507"),
        ("alice/my-finetune-7b", "bob/my-finetune-7b", "google/my-finetune-7b"),
        ("Llama-3-8B", "bob/Llama-3-8B", "Llama-3-8B-Instruct", "Llama-3-2B", "Llama 3.2"),
        ("X-Base", "X", "X+", "X++"),
        ("m-4.7", "m-4.7-flash", "m-47"),
        ("m-latest", "m (Feb 24)", "m"),
        ("Video-LLaVA", "LLaVA-Video"),
        ("GPT-4o mini", "o4-mini"),
        ("A-7B + Bee", "A + Bee-7B"),
        ("gpt-5.1-codex", "gpt-5.1-codex-max"),
        ("ViT-L/14", "ViT-B/14", "ViT-L/16"),
        ("net_1_1_0", "net_1_1"),
        ("ViT-g/14", "ViT-G/14"),
        ("Net (Swin-B)", "Net w/o Swin-B", "Net + Swin-B + CRF", "ResNet-50 + Swin-B"),
        ("MiniCPM-V 2", "MiniCPM 2"),
        ("7B", "13B", "()", "-", "…"),
    ],
)
def test_different_methods_have_different_keys(names):
    assert len({parse_method_name(name).key for name in names}) == len(names)


def test_snapshot_effort_and_quantisation_share_a_family():
    names = ["gpt-4o", "gpt-4o-2024-08-06", "GPT-4o (high)", "gpt-4o-int4"]
    assert {parse_method_name(name).family_key for name in names} == {"gpt4o"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Net-7B", (7e9, None)),
        ("Net-235B-A22B", (235e9, 22e9)),
        ("Net-8x7B", (None, None)),
        ("Net-17B-16E", (None, 17e9)),
        ("Net-A13B", (None, 13e9)),
        ("Net-7B-Instruct-1M", (7e9, None)),
        ("Net-1.1B-3T", (1.1e9, None)),
        ("Net (LAION-2B)", (None, None)),
        ("ResNet-50b", (None, None)),
        ("YOLO11m", (None, None)),
        ("Net (300B tokens)", (None, None)),
        ("Net-1B (300B tokens)", (1e9, None)),
        ("Net-7B distilled from 72B", (None, None)),
        ("Net 235B/22B", (235e9, None)),
    ],
)
def test_parameter_counts_in_names(name, expected):
    facts = get_name_facts(parse_method_name(name))
    assert ((facts.parameters, facts.active_parameters) if facts else (None, None)) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Qwen2.5-7B", True),
        ("Qwen2.5-Max", None),
        ("gemini-1.5-flash-8b", False),
        ("gpt-oss-20b", True),
        ("Llama 2 34B", False),
        ("Llama-3-8B-SimPO", None),
        ("bob/Llama-3-8B", None),
        ("Some Agent + gpt-oss-20b", True),
    ],
)
def test_registry_gives_openness_only_to_members_of_a_family(name, expected):
    facts = get_registry_facts(parse_method_name(name))
    assert (facts and facts.open_weights) is expected


def test_model_without_thinking_is_not_an_ablation():
    assert get_builtin_registry().method("Claude Opus 4 (w/o extended thinking)").role == "method"
    assert get_builtin_registry().method("Net w/o attention").role == "local"
