//! `oracle world list`, as text.

use asheron_formats::Listing;
use asheron_report::text::{Text, bold};
use asheron_results::values::{count, join};
use asheron_scenario::{Hex, Position};

fn row(model: Hex, at: Position, last: &str) -> String {
    let [x, y, z] = at.origin;
    let row = format!(
        "  {model}  {} [{x:7.2} {y:7.2} {z:7.2}]  {last}",
        at.objcell_id
    );
    row.trim_end().to_owned()
}

fn section(out: &mut Text, title: &str, rows: impl ExactSizeIterator<Item = String>) {
    out.line(format!("\n{}: {}", bold(title), rows.len()));
    for row in rows {
        out.line(row);
    }
}

pub(super) fn write(out: &mut Text, listing: &Listing) {
    out.line(format!("Landblock {:04X}", listing.id.0 >> 16));
    let buildings = listing.buildings.iter();
    section(
        out,
        "Buildings",
        buildings.map(|it| row(it.gfxobj, it.position, "")),
    );
    out.line(format!(
        "\n{}: {}",
        bold("Indoor cells"),
        listing.cells.len()
    ));
    for cells in listing.cells.chunks(8) {
        out.line(format!("  {}", join(cells)));
    }
    if listing.other_cells > 0 {
        let others = count(listing.other_cells, "other");
        out.line(format!("  and {others} that cannot be seen from outdoors"));
    }
    for (title, objects) in [
        ("Static objects outdoors", &listing.outdoors),
        ("Static objects indoors", &listing.indoors),
    ] {
        let rows = objects
            .iter()
            .map(|it| row(it.setup, it.position, &format!("state {}", it.state)));
        section(out, title, rows);
    }
    let scenery = listing.scenery.iter();
    section(
        out,
        "Scenery",
        scenery.map(|it| row(it.setup, it.position, &format!("scale {:.2}", it.scale))),
    );
}
