// All that can be tuned in the default method. docs/choosing-k.md says what each is for.

/** The optional rules. `bench/quality.mjs rules` turns each off in turn, to show what it is worth. */
export const RULES = {
  /** A list of neighbours ends at a gap. */
  gaps: true,
  /** Half of the consensus is Leiden's. */
  leiden: true,
  /** The score favours a cut beyond which clusters can only be sliced. */
  jump: true,
  split: true,
  /** The answer is not split where the parts are cut as easily. */
  even: true,
  /** Nor where its clusters lie wholly apart, and large parts of one do not. */
  apart: true,
  join: true,
  /** Where clusters shade into each other, the best of the much finer cuts is a level. */
  finest: true,
  /** A border in doubt is tested again on more rows. */
  secondLook: true,
  /** A bent side is traced by several centres. */
  curves: true,
  /** So is a side that lies around the other. */
  around: true,
  /** Two large sides with next to no link between them have a deep valley. */
  sealed: true,
  /** A few rows that keep to themselves have a deeper one than they can show. */
  island: true,
  /** The gaps between the levels of one column are no valleys. */
  ties: true,
  /** A steep fall on one side of a border adds to its evidence, and so does a shoulder. */
  steepness: true,
  shoulder: true,
  /** A short table gets the benefit of the doubt. */
  fewRows: true,
  /** Counts and answers must show their valley as they were recorded. */
  recorded: true,
  /** A point follows its neighbours across a border. */
  settle: true,
  /** An atom on a border goes to the nearer centre. */
  polish: true,
  background: true,
};

export const TUNING = {
  /** A point's neighbours, and the most atoms, by the number of points. */
  neighbours: (points: number): number => Math.round(Math.min(15, Math.max(5, Math.sqrt(points) / 2 + 2))),
  mostAtoms: (points: number): number => Math.min(3000, Math.max(1200, 5 * Math.sqrt(points))),
  /** About how many rows the ensembles' members give a label to. */
  seats: 1200,
  /** The members in the consensus, and the range of Leiden's resolutions. */
  members: { drawn: 400, leiden: 32, resolutions: [0.05, 2.5] },
  /** The fewest rows of a branch, by the table's rows: a short table has smaller clusters. */
  branchRows: (rows: number): number => (rows < 20 ? 2 : rows < 100 ? 3 : 5),
  /**
   * The cuts that are scored, the points that silhouettes are measured on, and the leak that is as good as none. Then
   * modularity's weight in the cuts that finer levels start from, and how many times more clusters the last of those has.
   */
  score: { cuts: 120, points: 1200, jump: 0.75, leastLeak: 0.008, finerModularity: [0, 2], finest: 1.3 },
  /** The rows that a test reads of the smaller side, and of the larger. */
  tested: { smaller: 300, larger: 1500 },
  /** Where the evidence is `from` and `to` these, a test is made again on so many `times` the rows. */
  secondLook: { from: 0.5, to: 7, times: 4 },
  /**
   * The discriminant's ridge, in mean variances within the sides: so much, and so much per column over rows. A
   * column's step adds `perStep` of its square. Past `mostColumns`, the line between the means is taken instead.
   */
  ridge: { least: 0.05, perColumn: 3, mostColumns: 50, perStep: 0.1 },
  /**
   * Centres are doubled, up to `centres` with `rowsEach`, where the spread falls faster than centres^−`fall`. Of the
   * spread, `noise` times a nearest neighbour's squared distance does not count, but `least` of it always does. A side
   * is bent if its centres lie `bent` spreads off the line, and then only a valley of `stout` spreads over the
   * places' variance counts, or of this `depth`.
   */
  curves: {
    centres: 16,
    rowsEach: 10,
    fall: 1.2,
    noise: 0.8,
    least: 0.1,
    bent: 0.5,
    depth: 0.25,
    stout: 0.5,
    /** A side lies around the other if their means are `within` this share of its width, and then has so many `centres`. */
    around: { within: 0.25, centres: 8 },
  },
  /** Shares of the rows: of the smaller side and of each side's own in a valley, and of the rest in a peak. */
  windows: { smaller: [0, 0.03, 0.07, 0.15, 0.3], own: [0.03, 0.15], peak: [0.3, 0.6, 0.9], leastWidth: 0.6 },
  /** The share of the steeper side's lead that counts, and its limit; a shoulder's weight and floor; its 2-means, and its windows' reach. */
  shoulder: { share: 0.25, most: 1, weight: 1.5, least: -1, passes: 6, reach: 0.15 },
  /**
   * In standard errors. The depth that splits a cluster, one that lies wholly apart, or one of a finer level, and that makes a border clear; and the
   * evidence that keeps a border of the best cut, or of a finer one, or of a finer one within clear clusters.
   */
  bars: {
    split: 4,
    splitApart: 6,
    finerSplit: 3,
    clear: 3,
    border: 0.5,
    finerBorder: 1,
    finerWithinClear: 2.5,
  },
  /** A border's bar rises by `weight` times the growth above 1, up to `most`, and less as the silhouette passes these. */
  chance: { weight: 10, most: 0.5, silhouettes: [0.55, 0.75] },
  /** The root's bar, and the weight of the logarithm of how many clusters stand at once. */
  root: { bar: 4.5, many: 1.5 },
  /** Sides of so many rows, whose links across weigh at most so many points' own, have a valley of this depth. */
  sealed: { rows: 40, crossing: 0.1, depth: 7 },
  /** A side of up to so many rows, with under this share of its links across, gains `depth` if it has the `least`. */
  island: { rows: 16, leak: 0.15, least: 2.8, depth: 1 },
  /** A fork is not tested if these shares of its smaller part's links go `across` it, or `out` to anywhere. */
  slice: { across: 0.25, out: 0.4 },
  /** A fork into parts of so many `rows` is even if its links across weigh this `share` of the most that cross the largest `forks` below it. */
  even: { rows: 100, forks: 2, share: 0.5 },
  /** Under `rows`, the bar falls by ln(`rows` / the table's) times `weight`, and more where columns go together. */
  fewRows: { rows: 100, weight: 1.6, dependence: 2.5 },
  /** An atom is on a border if its links across weigh this share of those into its own cluster. */
  polish: 0.25,
  /** A coarser level has this `share` of the answer's silhouette, the best within a `span` of its k, and `fewer` times its k. */
  coarser: { share: 0.8, span: 1.5, fewer: 1.15 },
  /**
   * Background is `thinner` times sparser than a cluster, in reach. It lies so many `margins` outside it, and this share of
   * the `way` to the next. Where a `halo` of such rows is this share of all, so is any row with up to `denser`
   * times less reach.
   */
  background: { thinner: 2.5, margins: 4, way: 0.2, halo: 0.05, denser: 1.5 },
};
