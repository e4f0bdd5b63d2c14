"""Every accuracy figure, from one command: labelled recordings and planted faults, by rule and by dataset."""

import argparse
from pathlib import Path

from benchmarks import batch_trials, crossmodal, labelled, picture_trials, quick_trials, signal_trials
from benchmarks.datasets import SET_ASIDE, labels_in, paths_in
from benchmarks.forms import FORMS, in_form
from benchmarks.scores import show

PARTS = ("labelled", "pictures", "signals", "batches", "quick", "crossmodal")


def main(options):
    labels = labels_in(options.data)
    group = "set-aside" if options.set_aside else "developed"
    originals = [path for path in paths_in(options.data) if (path.name in SET_ASIDE) == options.set_aside]
    for form in options.forms:
        folder = options.folder.absolute() / group / form
        paths = [in_form(path, form, folder / "datasets") for path in originals]
        is_recorded = form == "as-recorded"
        if "labelled" in options.parts:
            cases = labelled.score(paths, labels, folder / "lake", 2 if form == "half-rate" else 1)
            show(f"Untouched, {form}", cases, options.details)
        if "pictures" in options.parts:
            own, codecs = folder / f"pictures-{options.seed}", 3 if is_recorded else 1
            cases = picture_trials.score(paths, labels, own, options.seed, codecs, preset=options.preset)
            show(f"Planted in pictures, {form}", cases, options.details)
        if "signals" in options.parts and form != "half-size":
            cases = signal_trials.score(originals, paths, folder / "signals", options.seed, 4 if is_recorded else 2)
            show(f"Planted in signals, {form}", cases, options.details)
        if "batches" in options.parts and is_recorded:
            show("Planted in batches", batch_trials.score(paths, folder / "batches", options.seed), options.details)
            cases = batch_trials.score_cameras(paths, folder / "cameras", options.seed)
            show("Planted in batches of a camera", cases, options.details)
        if "quick" in options.parts and is_recorded:
            cases = quick_trials.score(paths, folder / "lake", folder / "quick-lake")
            show("Quick against full, untouched", cases, options.details)
            own = folder / f"pictures-{options.seed}"
            trials = picture_trials.build_all(paths, labels, own, options.seed, 3)
            cases = quick_trials.score(trials, own / "lake", own / "quick-lake")
            show("Quick against full, planted in pictures", cases, options.details)
            own = folder / f"whole-episodes-{options.seed}"
            trials = list(quick_trials.build_whole_episodes(paths, own, options.seed))
            cases = quick_trials.score(trials, own / "lake", own / "quick-lake")
            show("Quick against full, planted in whole episodes", cases, options.details)
    if "crossmodal" in options.parts:
        crossmodal.main(options.data.absolute(), options.folder.absolute(), options.seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("folder", type=Path, help="where the trials are made, and used again")
    parser.add_argument("--set-aside", action="store_true", help="score the datasets that no rule is tuned on")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=FORMS)
    parser.add_argument("--preset", choices=("default", "reference"), default="default", help="for planted pictures")
    parser.add_argument("--details", action="store_true", help="list each miss")
    main(parser.parse_args())
