//! A sweep as an SVG line chart.

use std::error::Error;

use plotters::prelude::*;

use super::comparison::{Subject, Table};
use super::suite::Sweep;
use crate::error::printable;

const WIDTH: u32 = 820;
const CHART_HEIGHT: u32 = 480;
const LEGEND_LINE: u32 = 22;
const LONGEST_LABEL: usize = 80;

/// Okabe and Ito's colours, which readers with colour blindness can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

struct Series {
    label: String,
    points: Vec<(f64, f64)>,
}

/// Cost in nanoseconds a cell, on a logarithmic scale, against what was swept.
pub(crate) fn svg(title: &str, sweep: Sweep, tables: &[Table]) -> Result<String, Box<dyn Error>> {
    let mut lines = lines(sweep, tables);
    // Logarithms are taken here, so that one kind of chart serves all sweeps.
    let across = |x: f64| if sweep == Sweep::Size { x.log2() } else { x };
    for point in lines.iter_mut().flat_map(|line| &mut line.points) {
        *point = (across(point.0), point.1);
    }
    let points = || lines.iter().flat_map(|line| &line.points);
    let (left, right) = extent(points().map(|point| point.0));
    let (low, high) = extent(points().map(|point| point.1));
    let margin = if right > left { (right - left) / 30.0 } else { 0.5 };
    let decades = 10f64.powf(low.log10().floor())..10f64.powf(high.log10().floor() + 1.0);

    let mut text = String::new();
    let height = CHART_HEIGHT + LEGEND_LINE * (lines.len() as u32 + 1);
    let page = SVGBackend::with_string(&mut text, (WIDTH, height)).into_drawing_area();
    page.fill(&WHITE)?;
    let (top, legend) = page.split_vertically(CHART_HEIGHT);
    let mut chart = ChartBuilder::on(&top)
        .caption(xml_safe(title), ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(50)
        .y_label_area_size(70)
        .build_cartesian_2d(left - margin..right + margin, decades.log_scale())?;
    let x_label = |&x: &f64| match sweep {
        Sweep::Density => format!("{x:.1}"),
        _ if (x - x.round()).abs() > 1e-6 => String::new(),
        Sweep::Size => format!("{:.0}", x.exp2()),
        Sweep::Threads => format!("{x:.0}"),
    };
    (chart.configure_mesh())
        .x_desc(match sweep {
            Sweep::Size => "side of a square grid, in cells (log scale)",
            Sweep::Density => "density: the share of cells that are filled, or walls",
            Sweep::Threads => "threads",
        })
        .y_desc("median time a cell, in ns (log scale)")
        .x_labels(if sweep == Sweep::Threads { (right as usize + 1).min(14) } else { 14 })
        .x_label_formatter(&x_label)
        .y_label_formatter(&|&y| format!("{}", y as f32))
        .x_max_light_lines(0)
        .bold_line_style(BLACK.mix(0.15))
        .light_line_style(BLACK.mix(0.05))
        .label_style(("sans-serif", 15))
        .axis_desc_style(("sans-serif", 17))
        .draw()?;
    for (index, line) in lines.iter().enumerate() {
        let colour = COLOURS[index % COLOURS.len()];
        // Hollow dots tell the second round of colours from the first.
        let dot = if index < COLOURS.len() { colour.filled() } else { colour.stroke_width(2) };
        chart.draw_series(LineSeries::new(line.points.clone(), colour.stroke_width(2)))?;
        chart.draw_series(line.points.iter().map(|&at| Circle::new(at, 4, dot)))?;
        let y = (LEGEND_LINE * index as u32) as i32 + 8;
        legend.draw(&PathElement::new([(86, y), (116, y)], colour.stroke_width(2)))?;
        legend.draw(&Circle::new((101, y), 4, dot))?;
        legend.draw(&Text::new(xml_safe(&line.label), (126, y - 6), ("sans-serif", 16)))?;
    }
    page.present()?;
    drop((chart, top, legend, page));
    Ok(text)
}

fn lines(sweep: Sweep, tables: &[Table]) -> Vec<Series> {
    let rows = || tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row)));
    let most_threads = rows().filter_map(|(_, row)| row.subject.threads()).max().unwrap_or(1);
    let mut lines: Vec<Series> = Vec::new();
    for (table, row) in rows() {
        let Ok(figures) = &row.result else { continue };
        let name = row.subject.name();
        let (label, places) = match (sweep, &row.subject) {
            (Sweep::Threads, &(Subject::Gridmill(threads) | Subject::Floor(threads))) => {
                (name.into(), vec![threads as f64])
            }
            // It takes no thread count from us, so it is a level line.
            (Sweep::Threads, _) => (name.into(), vec![1.0, most_threads as f64]),
            (_, Subject::Gridmill(threads) | Subject::Floor(threads)) => {
                (format!("{name} -j {threads}"), Vec::from_iter(table.setting))
            }
            _ => (name.into(), Vec::from_iter(table.setting)),
        };
        let label = if let Subject::ExternalCommand(_) = row.subject {
            format!("vs: {label}")
        } else {
            label
        };
        let points = places.into_iter().map(|x| (x, row.nanoseconds_a_cell(figures)));
        match lines.iter_mut().find(|line| line.label == label) {
            Some(line) => line.points.extend(points),
            None => lines.push(Series { label, points: points.collect() }),
        }
    }
    lines
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), (value, _)| (low.min(value), high.max(value));
    values.map(|value| (value, value)).reduce(widen).unwrap_or((1.0, 1.0))
}

/// The SVG writer escapes markup, but not the characters that XML forbids.
fn xml_safe(text: &str) -> String {
    let shown = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    match shown.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &shown[..end]),
        None => shown,
    }
}
