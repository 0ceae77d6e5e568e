// The page's data, as the report's model.rs and the results' picture.rs write it.

type Point = [number, number, number];
type Pixel = [number, number];
type Status = "diverges" | "suspected" | "undecided" | "not-exercised" | "conforms";
type Verdict = "conforms" | "diverged" | "skipped";
type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | null | undefined>;

type Side = "retail" | "build";

/** What the URL holds. A build and a cause are counted from 1. */
interface Place {
  build?: string;
  cause?: string;
  frame?: string;
  /** The address of the function whose source is open. */
  function?: string;
  q?: string;
  status?: string;
  layer?: string;
  /** A column's name, after a `-` for the other direction. */
  sort?: string;
  /** The verdict whose checks are listed. */
  checks?: string;
  /** The cause whose scenarios are listed. */
  scenarios?: string;
  theme?: string;
}

/** A piece of the page. `update` makes it show what the URL says. */
interface Part {
  element: HTMLElement;
  update?: () => void;
}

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
  excused?: number;
}

interface Share {
  part: number;
  of: number;
}

interface Score {
  percent: number;
  frames: Share;
  not_asked: number;
  functions: Share | null;
  layers: { layer: string; frames: Share; functions: Share | null }[];
}

interface Build {
  name: string;
  verdict: Verdict;
  headline: string;
  summary: Counts;
  score?: Score | null;
  earlier_score?: Score | null;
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
  unit: string;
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
  frames: number;
  scenarios: string[];
  example: { input: string };
  code: Excerpt[];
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

interface Excerpt {
  file: string;
  first_line: number;
  lines: string[];
  marked?: number[];
}

interface Row {
  name: string;
  address: string;
  address_2015: string | null;
  layer: string;
  summary: string;
  source: string;
  link: string;
  code: Excerpt[];
  quirks: string[];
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
  other_bugs: string | null;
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
  is_touched: boolean;
  polygons: Point[][];
  spheres: { center: Point; radius: number }[];
  cylinders: { low_pt: Point; radius: number; height: number }[];
}

interface Moment {
  diverged: boolean;
  is_foreign?: boolean;
  moves?: [Point, Point];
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

/** One field that differs in a frame, made ready to be told and drawn. */
interface Difference {
  /** Retail's name for it. */
  field: string;
  /** In plain words. */
  title: string;
  sentence: string;
  /** Retail's and then the build's, as are all the pairs here. */
  arrows?: Arrows;
  /** For what has no direction: a name, and each side's value. */
  rows?: string[][];
}

interface Arrows {
  vectors: Point[];
  labels: string[];
  /** What lies between their tips. */
  gap: string;
  /** What they start from. */
  tail?: string;
  /** Whether they should be of length 1, so that the circle of that radius is drawn. */
  isUnit?: boolean;
  /** For the normals of planes: how far the build's plane is beyond retail's. */
  planeGap?: number;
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
