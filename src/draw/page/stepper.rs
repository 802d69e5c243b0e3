//! A page that steps through a maneuver.

use std::rc::Rc;

use serde_json::json;

use super::page;
use crate::base::wording::shorten;
use crate::base::{Budget, Result};
use crate::draw::animation::{Animator, flat_view};
use crate::draw::svg::{Renderer, View, escaped};
use crate::perm::Permutation;
use crate::puzzle::{Element, Puzzle};

/// The page for `element`, applied to the position `start`. Without a `view` it has the solid, if there
/// is one, and the net. `player.js` is the playground's player, which `web/` builds from `src/page.ts`.
pub fn stepper(
    puzzle: &Rc<Puzzle>,
    element: &Element,
    start: &Permutation,
    view: Option<View>,
    budget: &Budget,
) -> Result<String> {
    let animator = Animator::new(puzzle, view, budget)?;
    let data =
        json!({ "sequence": animator.sequence(element, start, budget)?, "model": animator.model });
    let still = Renderer::new(puzzle, flat_view(view), budget)?;
    let still = still.draw(start, start, Some(false))?.into_svg(&puzzle.name);

    let title = shorten(&element.usual_text(budget)?, 120).into_owned();
    let facts = format!(
        "{}; effect {}; order {}",
        puzzle.name,
        shorten(&element.effect_text(), 400),
        shorten(&element.permutation.order().to_string(), 100)
    );
    let body = format!(
        r#"<h1>{}</h1>
<p class="faint">{}</p>
<noscript>{still}<p>Stepping through the moves needs JavaScript.</p></noscript>
<div id="player"></div>
<script id="data" type="application/json">{}</script>
<script type="module">
{}</script>
"#,
        escaped(&title),
        escaped(&facts),
        // With `<` escaped, no string in the data can close the script element.
        data.to_string().replace('<', "\\u003c"),
        include_str!("player.js"),
    );
    Ok(page(&title, &body))
}
