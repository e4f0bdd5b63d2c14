from tests.support.literal import detect
from tests.support.staged import per_episode


def found(*texts, columns="episode_index, variant, severity"):
    return detect("task-text", columns, prompts=per_episode({}, *({"intended": text} for text in texts)))


def test_a_prompt_without_words_is_empty():
    assert found("", " ... ", None) == [(0, "empty", "medium"), (1, "empty", "medium")]


def test_a_placeholder_is_the_whole_prompt():
    placeholders = ["test", "TODO", "my_task", "Task 1", "task description here"]
    assert found(*placeholders, "Test the switch", "把杯子放好") == [
        (number, "placeholder", "medium") for number in range(5)
    ]


def test_each_group_of_variant_spellings_is_one_finding():
    texts = ["Clothes Folding", "Folding CLothes", "Pick up the cube.", "pick  up cube", "pick  up cube"]
    assert found(*texts, columns="episode_index, variant, severity, message") == [
        (None, "near-duplicate", "medium", 'These prompts are one task: "Clothes Folding", "Folding CLothes".'),
        (None, "near-duplicate", "medium", 'These prompts are one task: "Pick up the cube.", "pick  up cube".'),
    ]


def test_in_longer_texts_order_carries_meaning():
    assert found("Put red on blue", "Put blue on red") == []
