//! A cron pattern in a time zone. The preview, the firing and the catching up all ask this one function.

use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule, Seconds, Year},
};
use jiff::{Timestamp, ZonedDateTime, civil::Date, tz::TimeZone};
use protocol::{Millis, Refusal, Reply};

pub struct Schedule {
    cron: Cron,
    zone: TimeZone,
}

/// `None` is the system's.
pub fn zone(name: Option<&str>) -> Reply<TimeZone> {
    name.map_or_else(|| Ok(TimeZone::system()), |name| TimeZone::get(name).map_err(|_| Refusal::BadZone(name.into())))
}

pub fn today(zone_name: Option<&str>) -> Date {
    Timestamp::now().to_zoned_datetime(zone(zone_name).unwrap_or(TimeZone::UTC)).date()
}

/// ISO dates, ending today.
pub fn last_days(count: usize, zone_name: Option<&str>) -> Vec<String> {
    let days = std::iter::successors(Some(today(zone_name)), |day| day.yesterday().ok());
    Vec::from_iter(days.take(count)).iter().rev().map(Date::to_string).collect()
}

/// ISO 8601, to the second.
pub fn utc(at: Millis) -> String {
    Timestamp::from_second(at.div_euclid(1000)).unwrap_or_default().to_string()
}

/// In the manner of `strftime`.
pub fn local(at: Millis, pattern: &str, zone_name: Option<&str>) -> String {
    let time =
        Timestamp::from_millisecond(at).unwrap_or_default().to_zoned_datetime(zone(zone_name).unwrap_or(TimeZone::UTC));
    time.strftime(pattern).to_string()
}

/// Reads what [`utc`] writes.
pub fn parse_time(text: &str) -> Option<Millis> {
    text.parse::<Timestamp>().ok().map(Timestamp::as_millisecond)
}

impl Schedule {
    pub fn new(cron: &str, zone_name: Option<&str>) -> Reply<Self> {
        // With this rule a time of day runs once when clocks go back, and just after the gap when they go forward.
        let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true);
        let parsed = parser.fixed_time_rule(FixedTimeRule::NoWildcard).build().parse(cron);
        let schedule = Self { cron: parsed.map_err(|_| Refusal::BadCron(cron.into()))?, zone: zone(zone_name)? };
        if schedule.after(0).next().is_some() { Ok(schedule) } else { Err(Refusal::NeverDue(cron.into())) }
    }

    fn zoned(&self, at: Millis) -> ZonedDateTime {
        Timestamp::from_second(at.div_euclid(1000)).unwrap_or_default().to_zoned_datetime(self.zone.clone())
    }

    /// The slots after `at`, in order.
    pub fn after(&self, at: Millis) -> impl Iterator<Item = Millis> {
        let next = |at: &Millis| {
            Some(self.cron.find_next_occurrence(&self.zoned(*at), false).ok()?.timestamp().as_millisecond())
        };
        std::iter::successors(next(&at), next)
    }

    pub fn zone_name(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }

    pub fn iso(&self, at: Millis) -> String {
        self.zoned(at).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }
}
