//! Where things are on a canvas. Nothing here knows of the page.

use protocol::{Rect, Side};
use std::collections::HashSet;

pub const SIDES: [(Side, &str); 4] =
    [(Side::Top, "top"), (Side::Right, "right"), (Side::Bottom, "bottom"), (Side::Left, "left")];
const SMALLEST: i32 = 40;

pub type Point = (f64, f64);

/// A point of the canvas shows at `point * zoom + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub offset: Point,
    pub zoom: f64,
}

impl View {
    pub fn on_canvas(self, (x, y): Point) -> Point {
        ((x - self.offset.0) / self.zoom, (y - self.offset.1) / self.zoom)
    }

    pub fn panned(self, (x, y): Point) -> Self {
        Self { offset: (self.offset.0 + x, self.offset.1 + y), ..self }
    }

    /// What is under `fixed` stays there.
    pub fn zoomed(self, factor: f64, fixed: Point) -> Self {
        let (zoom, (x, y)) = ((self.zoom * factor).clamp(0.05, 4.0), self.on_canvas(fixed));
        Self { offset: (fixed.0 - x * zoom, fixed.1 - y * zoom), zoom }
    }

    pub fn fitting(content: Rect, (width, height): Point) -> Self {
        let content = grown(content, 60);
        let (zoom, (x, y)) = (
            (width / f64::from(content.width)).min(height / f64::from(content.height)).clamp(0.05, 1.0),
            centre(content),
        );
        Self { offset: (width / 2.0 - x * zoom, height / 2.0 - y * zoom), zoom }
    }
}

/// A move, or a resize by the bottom right corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    pub by: (i32, i32),
    pub resizes: bool,
}

impl Shift {
    pub fn apply(self, rect: Rect) -> Rect {
        match (self.resizes, self.by) {
            (false, (x, y)) => Rect { x: rect.x + x, y: rect.y + y, ..rect },
            (true, (x, y)) => {
                Rect { width: (rect.width + x).max(SMALLEST), height: (rect.height + y).max(SMALLEST), ..rect }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Drag {
    pub ids: HashSet<String>,
    pub shift: Shift,
}

pub fn centre(rect: Rect) -> Point {
    (f64::from(rect.x) + f64::from(rect.width) / 2.0, f64::from(rect.y) + f64::from(rect.height) / 2.0)
}

pub fn around((x, y): Point, width: i32, height: i32) -> Rect {
    Rect { x: x as i32 - width / 2, y: y as i32 - height / 2, width, height }
}

pub fn grown(rect: Rect, by: i32) -> Rect {
    Rect { x: rect.x - by, y: rect.y - by, width: rect.width + 2 * by, height: rect.height + 2 * by }
}

pub fn bounds(rects: impl Iterator<Item = Rect>) -> Option<Rect> {
    rects.reduce(|a, b| {
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        Rect { x, y, width: (a.x + a.width).max(b.x + b.width) - x, height: (a.y + a.height).max(b.y + b.height) - y }
    })
}

pub fn holds(outer: Rect, inner: Rect) -> bool {
    bounds([outer, inner].into_iter()) == Some(outer)
}

fn outwards(side: Side) -> Point {
    match side {
        Side::Top => (0.0, -1.0),
        Side::Right => (1.0, 0.0),
        Side::Bottom => (0.0, 1.0),
        Side::Left => (-1.0, 0.0),
    }
}

pub fn side_facing(rect: Rect, (x, y): Point) -> Side {
    let (across, down) =
        ((x - centre(rect).0) / f64::from(rect.width.max(1)), (y - centre(rect).1) / f64::from(rect.height.max(1)));
    match (across.abs() > down.abs(), across > 0.0, down > 0.0) {
        (true, true, _) => Side::Right,
        (true, false, _) => Side::Left,
        (false, _, true) => Side::Bottom,
        (false, _, false) => Side::Top,
    }
}

/// As SVG paths, and the point for its label.
#[derive(Clone, Default, PartialEq)]
pub struct Curve {
    pub line: String,
    pub arrows: String,
    pub middle: (i32, i32),
}

/// Each end is a node, the side that the edge meets if the file names one, and whether it has an arrow.
pub fn curve(ends: [(Rect, Option<Side>, bool); 2]) -> Curve {
    let [(from, from_way), (to, to_way)] = [0, 1].map(|end| {
        let (rect, side, _) = ends[end];
        let (way, (x, y)) =
            (outwards(side.unwrap_or_else(|| side_facing(rect, centre(ends[1 - end].0)))), centre(rect));
        ((x + way.0 * f64::from(rect.width) / 2.0, y + way.1 * f64::from(rect.height) / 2.0), way)
    });
    let reach = ((to.0 - from.0).hypot(to.1 - from.1) / 2.0).clamp(30.0, 150.0);
    let beyond = |(x, y): Point, way: Point, along: f64, across: f64| {
        (x + way.0 * along + way.1 * across, y + way.1 * along + way.0 * across)
    };
    let (first, second) = (beyond(from, from_way, reach, 0.0), beyond(to, to_way, reach, 0.0));
    let at = |(x, y): Point| format!("{} {} ", x as i32, y as i32);
    let arrow =
        |(tip, way)| format!("M{}L{}{}z", at(tip), at(beyond(tip, way, 12.0, 6.0)), at(beyond(tip, way, 12.0, -6.0)));
    let middle = |pick: fn(Point) -> f64| ((pick(from) + pick(to) + 3.0 * (pick(first) + pick(second))) / 8.0) as i32;
    Curve {
        line: format!("M{}C{}{}{}", at(from), at(first), at(second), at(to)),
        arrows: [(from, from_way), (to, to_way)]
            .into_iter()
            .zip(ends)
            .filter(|(_, end)| end.2)
            .map(|(tip, _)| arrow(tip))
            .collect(),
        middle: (middle(|point| point.0), middle(|point| point.1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let view = View { offset: (30.0, -8.0), zoom: 0.5 };
        assert_eq!(view.zoomed(4.0, (100.0, 60.0)).on_canvas((100.0, 60.0)), view.on_canvas((100.0, 60.0)));
    }

    #[test]
    fn an_edge_without_sides_joins_those_that_face_each_other() {
        let [left, right] = [0.0, 400.0].map(|x| around((x, 0.0), 100, 50));
        let drawn = curve([(left, None, false), (right, None, true)]);
        assert_eq!(
            (drawn.line.as_str(), drawn.arrows.as_str()),
            ("M50 0 C200 0 200 0 350 0 ", "M350 0 L338 -6 338 6 z")
        );
    }
}
