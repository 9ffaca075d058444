"""Lloyd's iteration for many members at once in PyTorch, on a CUDA device where there is one.

Members of similar k share a batch, both steps are one matrix product each, and a member leaves its batch
when no label changes. Prints the seconds, after a warm-up, as JSON.
usage: torch-kmeans.py FILE.csv MEMBERS   (the last column is the class)
"""
import csv
import json
import sys
import time
import torch

MAX_ITERATIONS = 300


def run_batch(points, starts, ks):
    """Gives the labels (members x rows) and the assignment passes made in all."""
    rows, columns = points.shape
    slots = torch.arange(int(ks.max()), device=points.device)
    with_ones = torch.cat([points, torch.ones_like(points[:, :1])], 1)
    centres = points[starts[:, :len(slots)]]
    padding = torch.zeros_like(centres[:, :, 0]).masked_fill_(slots >= ks[:, None], float("inf"))
    result = torch.empty((len(ks), rows), dtype=torch.uint8, device=points.device)
    previous = torch.full_like(result, 255)
    active = torch.arange(len(ks), device=points.device)
    passes = 0
    for _ in range(MAX_ITERATIONS):
        passes += len(active)
        norms = (centres * centres).sum(2) + padding
        scores = torch.addmm(norms.view(-1, 1), centres.view(-1, columns), points.T, alpha=-2)
        scores = scores.view(len(active), len(slots), rows)
        nearest = scores.min(1, keepdim=True).indices
        labels = nearest[:, 0].to(torch.uint8)
        result[active] = labels
        one_hot = scores.zero_().scatter_(1, nearest, 1.0)
        sums = (one_hot.view(-1, rows) @ with_ones).view(len(active), len(slots), columns + 1)
        centres = torch.where(sums[:, :, -1:] > 0, sums[:, :, :-1] / sums[:, :, -1:], centres)
        moving = (labels != previous).any(1).nonzero()[:, 0]
        if len(moving) == 0:
            break
        active, centres, padding, previous = active[moving], centres[moving], padding[moving], labels[moving]
    return result.cpu(), passes


def run_members(points, members):
    ks = (2 + torch.arange(members, device=points.device) % 19).sort().values
    cells = torch.cuda.mem_get_info()[0] // 16 if points.is_cuda else 1 << 24
    passes = 0
    for batch in ks.split(max(1, min(cells, 1 << 30) // (20 * len(points)))):
        starts = torch.rand((len(batch), len(points)), device=points.device).topk(20).indices
        passes += run_batch(points, starts, batch)[1]
    return passes / members


def main():
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    with open(sys.argv[1]) as file:
        points = torch.tensor([[float(cell) for cell in row[:-1]] for row in list(csv.reader(file))[1:]])
    points = (points - points.mean(0)).to(device)
    run_members(points, 19)
    start = time.perf_counter()
    iterations = run_members(points, int(sys.argv[2]))
    seconds = time.perf_counter() - start
    name = torch.cuda.get_device_name() if device == "cuda" else "CPU"
    print(json.dumps({"kmeans": seconds, "iterations": iterations, "device": name}))


if __name__ == "__main__":
    main()
