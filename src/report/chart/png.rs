//! Turns a chart's SVG into a PNG, with the font that comes with the program.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

/// Pixels for each unit of the SVG, enough for a sharp picture on a dense screen.
const DENSITY: f32 = 2.0;

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for bytes in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(Source::Binary(Arc::new(bytes)));
    }
    FontdbResolver::new(|| fonts)
});

pub fn png(svg: &str) -> Vec<u8> {
    let resolvers = Resolvers { font: &*FONTS, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).expect("our SVG is well formed");
    let (width, height) = (tree.size().width() * DENSITY, tree.size().height() * DENSITY);
    let mut pixels = Pixmap::new(width as u32, height as u32).expect("a chart has a size");
    resvg::render(&tree, Transform::from_scale(DENSITY, DENSITY), &mut pixels.as_mut());
    pixels.encode_png().expect("memory takes any write")
}
