//! Times and dates in the viewer's time zone. Not by `Intl`: its first use stalls a slow phone for 50 ms.

use js_sys::Date;
use protocol::Millis;
use text::Lang;

const DAY: Millis = 86_400_000;

fn date(at: Millis) -> Date {
    Date::new(&(at as f64).into())
}

fn nth(names: &str, index: u32) -> &str {
    names.split(' ').nth(index as usize).unwrap_or_default()
}

/// Days since the epoch.
pub fn local_day(at: Millis) -> Millis {
    (at - date(at).get_timezone_offset() as Millis * 60_000).div_euclid(DAY)
}

pub fn time_of_day(at: Millis) -> String {
    let date = date(at);
    format!("{}:{:02}", date.get_hours(), date.get_minutes())
}

fn weekday(date: &Date, lang: Lang) -> &'static str {
    nth(lang.weekdays(), date.get_day())
}

fn month_and_day(date: &Date, lang: Lang) -> String {
    lang.month_and_day(&nth(lang.months(), date.get_month()), &date.get_date())
}

pub fn long_date(at: Millis, lang: Lang) -> String {
    let date = date(at);
    lang.long_date(&weekday(&date, lang), &month_and_day(&date, lang), &date.get_full_year())
}

/// The time today, the weekday this week, the date this year, and otherwise the year.
pub fn short_date(at: Millis, now: Millis, lang: Lang) -> String {
    match (local_day(now) - local_day(at)).abs() {
        0 => time_of_day(at),
        1..7 => weekday(&date(at), lang).into(),
        7..335 => month_and_day(&date(at), lang),
        _ => date(at).get_full_year().to_string(),
    }
}

/// A time that may be on another day.
pub fn moment(at: Millis, now: Millis, lang: Lang) -> String {
    let time = time_of_day(at);
    if local_day(at) == local_day(now) { time } else { format!("{} {time}", month_and_day(&date(at), lang)) }
}
