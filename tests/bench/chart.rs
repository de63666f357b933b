//! One picture of every ratio: a line for each target, and a dot for each of its rows.

use std::fmt::{self, Write};

use crate::figures::{Standing, Verdict};
use crate::targets::Goal;

const WIDTH: f64 = 820.0;
const LABELS: f64 = 300.0;
const LINE: f64 = 30.0;
const TOP: f64 = 50.0;
const TICKS: [f64; 9] = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0];

fn x(ratio: f64) -> f64 {
    let (least, most) = (TICKS[0], TICKS[TICKS.len() - 1]);
    let share = (ratio.clamp(least, most) / least).ln() / (most / least).ln();
    (LABELS + share * (WIDTH - LABELS - 30.0)).round()
}

pub fn draw(verdicts: &[Verdict]) -> Result<String, fmt::Error> {
    let lines = verdicts.iter().filter_map(|verdict| match verdict.target.goal {
        Goal::Ratio(least) => Some((verdict, least)),
        Goal::Under(_) => None,
    });
    let lines: Vec<_> = lines.collect();
    let bottom = TOP + LINE * lines.len() as f64;
    let height = bottom + 55.0;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='12' y='26' font-size='15' font-weight='bold'>\
         The peer's cost over mqlet's: above 1, mqlet is ahead</text>\n"
    );
    for tick in TICKS {
        let (x, colour, y) = (x(tick), if tick == 1.0 { "#888" } else { "#e4e4e4" }, bottom + 16.0);
        writeln!(svg, "<path d='M{x} {TOP}V{bottom}' stroke='{colour}'/>")?;
        writeln!(svg, "<text x='{x}' y='{y}' text-anchor='middle'>{tick}</text>")?;
    }
    for (index, (verdict, least)) in lines.into_iter().enumerate() {
        let y = TOP + LINE * (index as f64 + 0.5);
        writeln!(svg, "<text x='12' y='{}'>{}</text>", y + 4.0, verdict.target.title)?;
        goal(&mut svg, x(least), y)?;
        for finding in &verdict.findings {
            if let Some(ratio) = finding.figures.as_ref().ok().and_then(|figures| figures.ratio()) {
                dot(&mut svg, x(ratio.median), y, finding.standing() == Some(Standing::Met))?;
            }
        }
    }
    let y = bottom + 38.0;
    goal(&mut svg, LABELS, y)?;
    dot(&mut svg, LABELS + 100.0, y, true)?;
    dot(&mut svg, LABELS + 280.0, y, false)?;
    for (x, text) in
        [(10.0, "the goal"), (110.0, "a row that reaches it"), (290.0, "one that does not")]
    {
        writeln!(svg, "<text x='{}' y='{}'>{text}</text>", LABELS + x, y + 4.0)?;
    }
    Ok(svg + "</svg>\n")
}

fn goal(svg: &mut String, x: f64, y: f64) -> fmt::Result {
    writeln!(svg, "<path d='M{x} {}v22' stroke='black' stroke-width='2'/>", y - 11.0)
}

fn dot(svg: &mut String, x: f64, y: f64, is_met: bool) -> fmt::Result {
    let paint = if is_met { "fill='#0072b2' opacity='.6'" } else { "fill='none' stroke='#d55e00'" };
    writeln!(svg, "<circle cx='{x}' cy='{y}' r='4.5' {paint}/>")
}
