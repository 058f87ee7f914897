"""postman-robot train navigator: learn the pilot on generated buildings."""

import argparse
from pathlib import Path

from postman_robot.cli.arguments import seed, whole_number

SAMPLES = 5_000_000
CHECKPOINT_EVERY = 25  # batches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add("--seed", type=seed, default=1)
    add(
        "--samples",
        type=whole_number(1, 10**10),
        default=SAMPLES,
        help=f"control cycles to learn from ({SAMPLES:,})",
    )
    add(
        "--threads",
        type=whole_number(1, 64),
        default=2,
        help="changes the speed, not the policy (2)",
    )
    add("--out", type=Path, required=True, help="the policy file; curves go beside it")


def run(args: argparse.Namespace) -> None:
    """Train, going on from the checkpoint beside the policy if an earlier run left one."""
    from concurrent.futures import ThreadPoolExecutor

    import numpy as np
    from tqdm import tqdm

    from postman_robot.learning.atomic import atomic_write
    from postman_robot.navigation.pictures import draw_curves
    from postman_robot.navigation.training import BATCH, CURVES, Trainer
    from postman_robot.site import InputError

    if args.out.is_dir():
        raise InputError(args.out, "this is a folder; name the policy file")
    checkpoint = Path(f"{args.out}.checkpoint")
    tqdm.write("Generating buildings. The first run also compiles the simulator.")
    trainer = Trainer(args.seed, args.samples)
    if checkpoint.exists():
        trainer.resume(checkpoint)
        tqdm.write(f"Resuming from {checkpoint} at {trainer.done * BATCH:,} samples.")
    total, done = trainer.batches * BATCH, trainer.done * BATCH
    bar = tqdm(total=total, initial=done, unit=" samples", unit_scale=True, mininterval=1)
    with ThreadPoolExecutor(args.threads) as pool, bar:
        while trainer.done < trainer.batches:
            if trainer.done % CHECKPOINT_EVERY == 0:
                trainer.save_checkpoint(checkpoint)
            trainer.train_batch(pool)
            ends = trainer.curves[max(trainer.done - 10, 0) : trainer.done, 2:].sum(0)
            bar.set_postfix(arrived=f"{ends[0] / max(ends.sum(), 1):.0%}", refresh=False)
            bar.update(BATCH)
    trainer.save_policy(args.out)
    table, picture = args.out.with_suffix(".curves.csv"), args.out.with_suffix(".curves.png")
    with atomic_write(table, "w") as file:
        np.savetxt(file, trainer.curves, "%d,%.5f,%d,%d,%d", header=",".join(CURVES), comments="")
    draw_curves(picture, trainer.curves)
    checkpoint.unlink()
    print(f"Wrote {args.out}, with learning curves in {table.name} and {picture.name}")
