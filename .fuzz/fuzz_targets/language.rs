//! Any text as a custom procedure and as a house rule. What follows a `?` is a question.
#![no_main]

const EXALTED: &str = "attempt = 'exalted/enchantment'\ninputs = { intelligence = 4, wits = 3, occult = 4, power = 'low', progress = 24 }";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('?');
    let (script, questions) = (parts.next().unwrap_or_default(), parts.take(1).collect::<Vec<_>>());
    craftodds_fuzz::exercise(&format!("attempt = 'custom'\ninputs.n = 3\nprocedure = '''\n{script}\n'''"), &questions);
    craftodds_fuzz::exercise(
        &format!("{EXALTED}\n[[house_rule]]\nafter = 'roll'\ndo = '''\n{script}\n'''"),
        &questions,
    );
});
