//! Odds and balance reports for magic-item crafting in tabletop games.
