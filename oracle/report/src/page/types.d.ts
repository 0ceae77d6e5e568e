// The page's data, as the report's model.rs and the results' picture.rs write it.

type Point = [number, number, number];
type Pixel = [number, number];
type Status = "diverges" | "suspected" | "undecided" | "not-exercised" | "conforms";
type Verdict = "conforms" | "diverged" | "skipped";
type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | null | undefined>;

interface OracleReport {
  format: "report/1";
  builds: Build[];
  functions: Row[];
}

interface FramePage {
  format: "frame";
  title: string;
  card: Card;
  text: string;
}

interface Counts {
  checked: number;
  diverged: number;
  skipped: number;
}

interface Build {
  name: string;
  verdict: Verdict;
  headline: string;
  basis: string[];
  causes: Card[];
  unexplained: number;
  baseline: Changes | null;
  checks: CheckRow[];
  errors: string[];
  notes: string[];
}

interface Changes {
  headline: string;
  changes: { is_worse: boolean; subject: string; text: string }[];
  notes: string[];
}

interface CheckRow {
  name: string;
  input: string;
  verdict: Verdict;
  summary: Counts;
  detail: string;
}

interface Suspect {
  function: string;
  address: string;
  source: string | null;
  quirk: string | null;
  missing_objects: string[];
  evidence: string;
}

interface Card {
  title: string;
  headline: string | null;
  advice: string;
  extent: string;
  confidence: "sure" | "likely" | "guess";
  why: string;
  retail: string | null;
  change: string | null;
  symptom: string | null;
  suspects: Suspect[];
  commands: string[];
  exhibit: Exhibit | null;
  no_exhibit: string | null;
}

interface Row {
  name: string;
  address: string;
  address_2015: string | null;
  layer: string;
  summary: string;
  source: string;
  link: string;
  evidence: string;
  builds: Cell[];
}

interface Cell {
  status: Status;
  undecided: boolean;
  was?: Status;
  frames: number;
  vectors: number;
  sites: number;
  checked_sites: number;
  blamed: number;
  causes?: number[];
  remark?: string;
}

interface Exhibit {
  scenario: string;
  about: string;
  judged: string | null;
  start: number;
  key_frame: number;
  parts_at: number | null;
  stuck: [number, number] | null;
  radii: number[];
  bodies: Solid[];
  frames: Moment[];
  lines: string[];
  other_calls: string | null;
  symptoms: string[];
  shrunk: { summary: string; json: string } | null;
  notes: string[];
}

interface Solid {
  name: string;
  is_terrain: boolean;
  is_missing: boolean;
  polygons: Point[][];
  spheres: { center: Point; radius: number }[];
  cylinders: { low_pt: Point; radius: number; height: number }[];
}

interface Moment {
  diverged: boolean;
  retail: Stance | null;
  build: Stance | null;
  differences: string[][];
  calls: number[];
}

interface Stance {
  origin: Point;
  centres: Point[];
  contact: [Point, Point] | null;
  sliding_normal: Point | null;
  flags: string;
}

/** An orthographic view. */
interface Camera {
  right: Point;
  up: Point;
  /** The direction that is not drawn. */
  across: Point;
  isSide: boolean;
  /** Pixels to the metre. */
  scale: number;
  project(point: Point): Pixel;
}
