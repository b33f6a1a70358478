//! Turns a chart's SVG into a PNG, with the font that comes with the program, and the system's for what that lacks.

mod runs;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style, Weight};
use resvg::usvg::{FontdbResolver, Group, Node, Options, Resolvers, Tree};

use crate::words::some_of;
use runs::in_runs;

/// Pixels for each unit of the SVG, enough for a sharp picture on a dense screen.
const DENSITY: f32 = 2.5;

/// The glyph that a font draws for a letter that it lacks: an empty box.
const EMPTY_BOX: u32 = 0;

/// The most letters that a complaint names.
const MOST_NAMED: usize = 8;

fn our_fonts() -> Database {
    let mut fonts = Database::new();
    for bytes in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(Source::Binary(Arc::new(bytes)));
    }
    fonts
}

static OURS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(our_fonts));

/// Finding the system's fonts takes a while, and they differ between machines, so they are used only when needed.
static WITH_THE_SYSTEMS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut system = Database::new();
        system.load_system_fonts();
        // The first font that has a letter draws it, so plain ones go first, in an order that doesn't change.
        let oddness = |face: &FaceInfo| (face.style != Style::Normal, face.weight.0.abs_diff(Weight::NORMAL.0));
        let mut faces: Vec<FaceInfo> = system.faces().cloned().collect();
        faces.sort_by_key(|face| (oddness(face), face.post_script_name.clone()));
        let mut fonts = our_fonts();
        faces.into_iter().for_each(|face| _ = fonts.push_face_info(face));
        fonts
    })
});

fn laid_out(svg: &str, fonts: &FontdbResolver) -> Tree {
    let resolvers = Resolvers { font: fonts, ..Resolvers::default() };
    Tree::from_str(svg, &Options::default(), &resolvers).expect("plotters' SVG is well formed")
}

/// The letters that would be drawn as empty boxes.
fn lacking(group: &Group) -> Vec<char> {
    let within = |node: &Node| match node {
        Node::Group(inner) => lacking(inner),
        Node::Text(text) => {
            let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.filter(|glyph| glyph.id.0 == EMPTY_BOX).flat_map(|glyph| glyph.text.chars()).collect()
        }
        _ => Vec::new(),
    };
    group.children().iter().flat_map(within).collect()
}

/// Makes PNG files, and remembers the letters that no font had.
#[derive(Default)]
pub struct Painter {
    lacking: Mutex<BTreeSet<char>>,
}

impl Painter {
    pub fn png(&self, svg: &str) -> Vec<u8> {
        let mut tree = laid_out(svg, &OURS);
        if !lacking(tree.root()).is_empty() {
            let unmoved = laid_out(&in_runs(svg, None), &WITH_THE_SYSTEMS);
            tree = laid_out(&in_runs(svg, Some(&unmoved)), &WITH_THE_SYSTEMS);
            self.lacking.lock().expect("nothing panics with the lock").extend(lacking(tree.root()));
        }
        let size = tree.size().to_int_size().scale_by(DENSITY).expect("a chart has a size");
        let mut pixels = Pixmap::new(size.width(), size.height()).expect("a chart has a size");
        resvg::render(&tree, Transform::from_scale(DENSITY, DENSITY), &mut pixels.as_mut());
        pixels.encode_png().expect("memory takes any write")
    }

    /// What to tell the user, if any letter came out as an empty box.
    pub fn complaint(self) -> Option<String> {
        let lacking = self.lacking.into_inner().expect("nothing panics with the lock");
        let named: Vec<String> =
            lacking.iter().map(|&letter| format!("{letter} (U+{:04X})", u32::from(letter))).collect();
        let letters = some_of(&named, MOST_NAMED);
        (!lacking.is_empty()).then(|| {
            format!(
                "PNG shows empty boxes for {letters}, which no font on this computer could draw. Install a font \
                 that has them, or use SVG."
            )
        })
    }
}
