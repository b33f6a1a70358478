//! The commands and the library, and the analyses behind them.

mod advice;
mod analyses;
mod balance;
mod check;
mod ci_formats;
mod library;
mod newcomers;
mod wide_sweeps;
