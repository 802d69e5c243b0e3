//! Decimals, and rounding.
//!
//! A decimal prints and compares as an `f64`. As long as it can, it also keeps its exact value, so
//! that `0.29 * 100` is 29 and not 28.999…. After that it keeps an estimate of its error, so that
//! `floor` and `round` can warn when their result is uncertain.

use std::borrow::Cow;
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Form, Number, Ratio};
use crate::base::{Budget, Result, bail};

pub(super) struct Decimal {
    /// Always finite.
    pub float: f64,
    /// The exact value. It is lost after a logarithm or a root, and once it would exceed
    /// [`MAX_EXACT_BITS`].
    pub exact: Option<Ratio>,
    /// If there is no exact value, how far rounding errors may have put `float` from the true one.
    pub error: f64,
}

/// The largest exact value that a decimal keeps, in bits. Without a limit, a long computation would
/// get slower with each step.
pub(super) const MAX_EXACT_BITS: u64 = 512;

impl Number {
    pub fn decimal(value: f64) -> Result<Self> {
        Self::decimal_with_error(value, 0.0)
    }

    /// A decimal with no exact value. `error` is how far `value` may be off, before its own
    /// rounding.
    pub(super) fn decimal_with_error(value: f64, error: f64) -> Result<Self> {
        if !value.is_finite() {
            bail!("this result is too large for a decimal, or is no real number");
        }
        // Adding zero turns -0.0 into 0.0.
        let (float, error) = (value + 0.0, error + 4.0 * f64::EPSILON * value.abs());
        Ok(Self(Form::Decimal(Rc::new(Decimal { float, exact: None, error }))))
    }

    /// Applies `operation` in floating point. The error is estimated by applying it also at the
    /// ends of the operands' error intervals.
    pub(super) fn approximate(
        &self,
        other: &Self,
        operation: impl Fn(f64, f64) -> f64,
    ) -> Result<Self> {
        let (a, b) = (self.try_to_f64()?, other.try_to_f64()?);
        let (value, [da, db]) = (operation(a, b), [self, other].map(Self::error));
        let extremes = [(da, db), (da, -db), (-da, db), (-da, -db)];
        let errors = extremes.map(|(da, db)| (operation(a + da, b + db) - value).abs());
        Self::decimal_with_error(value, errors.into_iter().fold(0.0, f64::max))
    }

    /// How far [`Number::to_f64`] may be from the true value.
    pub(super) fn error(&self) -> f64 {
        let rounding = f64::EPSILON * self.to_f64().abs();
        match &self.0 {
            Form::Decimal(decimal) => decimal.error.max(rounding),
            Form::Exact(_) => rounding,
            Form::Small(_) => 0.0,
        }
    }

    /// The value of a decimal literal, given its text `digits` and the nearest `float`.
    pub fn decimal_literal(float: f64, digits: &str) -> Result<Self> {
        let decimal = Self::decimal(float)?;
        if digits.len() as u64 > MAX_EXACT_BITS / 8 {
            return Ok(decimal);
        }
        Ok(Self::exact_decimal(decimal.to_f64(), Ratio::of_digits(digits)))
    }

    fn exact_decimal(float: f64, exact: Ratio) -> Self {
        Self(Form::Decimal(Rc::new(Decimal { float, exact: Some(exact), error: 0.0 })))
    }

    /// The decimal nearest to `exact`, which keeps `exact` as its exact value.
    pub(super) fn nearest_decimal(exact: Ratio) -> Result<Self> {
        let as_mantissa =
            |n: &BigInt| n.to_i64().filter(|_| n.bits() <= u64::from(f64::MANTISSA_DIGITS));
        let float = match as_mantissa(&exact.numer).zip(as_mantissa(&exact.denom)) {
            Some((numer, denom)) => numer as f64 / denom as f64,
            None => {
                // With this many digits, only the rounding of the float parser matters.
                let places = 40 + exact.denom.bits() as u32 / 3;
                let digits = &exact.numer * BigInt::from(10).pow(places) / &exact.denom;
                nearest_float(&digits, places)?
            }
        };
        Ok(Self::exact_decimal(float, exact))
    }

    pub(super) fn to_decimal(&self) -> Result<Self> {
        Self::nearest_decimal(self.ratio().into_owned())
    }

    /// The exact value, if it is known and within [`MAX_EXACT_BITS`].
    pub(super) fn short_ratio(&self) -> Option<Cow<'_, Ratio>> {
        let ratio = match &self.0 {
            Form::Decimal(decimal) => Cow::Borrowed(decimal.exact.as_ref()?),
            _ => self.ratio(),
        };
        Some(ratio).filter(|ratio| ratio.bits() <= MAX_EXACT_BITS)
    }

    /// [`Number::short_ratio`] as an integer or a fraction.
    pub(super) fn to_short_exact(&self) -> Option<Self> {
        let Ratio { numer, denom } = self.short_ratio()?.into_owned();
        Self::fraction(numer, denom, &Budget::default()).ok()
    }

    /// `(m, e)` such that the value is about `m * 2^e`. It works beyond the range of an `f64`.
    pub(super) fn mantissa_and_exponent(&self) -> (f64, i64) {
        let leading = |n: &BigInt| {
            let shift = n.bits().saturating_sub(128);
            ((n >> shift).to_f64().unwrap_or(f64::NAN), shift as i64)
        };
        let Ratio { numer, denom } = &*self.ratio();
        let ((numer, numer_shift), (denom, denom_shift)) = (leading(numer), leading(denom));
        (numer / denom, numer_shift - denom_shift)
    }

    pub(super) fn to_f64(&self) -> f64 {
        if let Form::Decimal(decimal) = &self.0 {
            return decimal.float;
        }
        let (mantissa, exponent) = self.mantissa_and_exponent();
        mantissa * (exponent as f64).exp2()
    }

    /// The number as an `f64`. It is an error if an exact number overflows or underflows.
    pub fn try_to_f64(&self) -> Result<f64> {
        let decimal = self.to_f64();
        if !self.is_decimal() && self.small() != Some(0) && !decimal.is_normal() {
            bail!("this exact number is too large or too small to be used with a decimal");
        }
        Ok(decimal)
    }

    pub fn floor(&self) -> Result<Self> {
        let Ratio { numer, denom } = &*self.value_to_round()?;
        Ok(numer.div_floor(denom).into())
    }

    pub fn rounded(&self) -> Result<Self> {
        Ok(self.value_to_round()?.rounded().into())
    }

    /// The value to round to an integer. A decimal so large that its last whole digits are rounding
    /// error is refused, because an integer would pass them off as exact.
    fn value_to_round(&self) -> Result<Cow<'_, Ratio>> {
        if self.is_decimal() && self.to_f64().abs() >= 1e15 {
            bail!("this decimal is too large for its whole part to be known exactly");
        }
        Ok(self.best_known())
    }

    /// The exact value or, for a decimal that has lost it, that of the printed digits.
    fn best_known(&self) -> Cow<'_, Ratio> {
        match &self.0 {
            Form::Decimal(decimal) if let Some(exact) = &decimal.exact => Cow::Borrowed(exact),
            _ => self.ratio(),
        }
    }

    /// Whether rounding errors may have put this on the wrong side of an integer plus `offset`.
    pub fn is_within_error_of_integer(&self, offset: f64) -> bool {
        let Form::Decimal(decimal) = &self.0 else { return false };
        let shifted = decimal.float - offset;
        (shifted - shifted.round()).abs() < decimal.error
    }

    /// The nearest decimal with `places` digits after the point.
    pub fn rounded_to(&self, places: u32) -> Result<Self> {
        let Ratio { numer, denom } = self.best_known().into_owned();
        let scaled = Ratio { numer: numer * BigInt::from(10).pow(places), denom }.rounded();
        let float = nearest_float(&scaled, places)?;
        Ok(Self::exact_decimal(float, Ratio { numer: scaled, denom: BigInt::from(10).pow(places) }))
    }
}

/// The float nearest to `digits / 10^places`. It is an error if that is not finite.
fn nearest_float(digits: &BigInt, places: u32) -> Result<f64> {
    Ok(Number::decimal(format!("{digits}e-{places}").parse().unwrap_or(f64::NAN))?.to_f64())
}
