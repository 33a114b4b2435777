//! The Gregorian calendar, over the whole range of an Int of milliseconds.

const SECONDS_A_DAY: i64 = 86_400;
const DAYS_IN_400_YEARS: i64 = 146_097;
/// From 0000-03-01 to 1970-01-01. A year that starts in March has its leap day last.
const DAYS_TO_1970: i64 = 719_468;
const THURSDAY: i64 = 4;

/// Year, month, day, hour, minute, second and day of the week, as `TimeParts` holds them.
pub fn parts(seconds_since_1970: i64) -> [i64; 7] {
    let days = seconds_since_1970.div_euclid(SECONDS_A_DAY);
    let time = seconds_since_1970.rem_euclid(SECONDS_A_DAY);
    let era = (days + DAYS_TO_1970).div_euclid(DAYS_IN_400_YEARS);
    let day_of_era = (days + DAYS_TO_1970).rem_euclid(DAYS_IN_400_YEARS);

    let century = (4 * day_of_era + 3) / DAYS_IN_400_YEARS;
    let day_of_century = day_of_era - century * 36_524;
    let year_of_century = (4 * day_of_century + 3) / 1461;
    let day_of_year = day_of_century - year_of_century * 1461 / 4;
    // From March on, every five months have 153 days.
    let months_since_march = (5 * day_of_year + 2) / 153;
    let day = day_of_year - (153 * months_since_march + 2) / 5 + 1;
    let month = (months_since_march + 2) % 12 + 1;
    let year = era * 400 + century * 100 + year_of_century + i64::from(month <= 2);
    [year, month, day, time / 3600, time / 60 % 60, time % 60, (days + THURSDAY).rem_euclid(7)]
}

pub fn iso(seconds_since_1970: i64) -> String {
    let [year, month, day, hour, minute, second, _] = parts(seconds_since_1970);
    let sign = if year < 0 { "-" } else { "" };
    format!("{sign}{:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z", year.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_days() {
        // 1600-01-01 was a Saturday.
        let (mut days, mut weekday) = (-135_140, 6);
        for year in 1600..2401 {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let lengths = [31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            for (month, length) in (1..).zip(lengths) {
                for day in 1..=length {
                    assert_eq!(parts(days * SECONDS_A_DAY + 3723), [year, month, day, 1, 2, 3, weekday]);
                    (days, weekday) = (days + 1, (weekday + 1) % 7);
                }
            }
        }
    }

    #[test]
    fn the_second_before_1970_is_in_1969() {
        assert_eq!(iso(-1), "1969-12-31T23:59:59Z");
    }
}
