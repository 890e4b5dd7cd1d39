//! A step as a slide, and its exhibit as a file.

use super::recording::{Moment, Recording};
use crate::error::{Error, Result};
use crate::trace::Chapter;
use crate::view::slide::{Slide, exhibit_document, room_after, room_before};
use crate::view::{Style, Theme};

impl Recording {
    pub(super) fn slide(&mut self, moment: Moment, style: &Style, theme: Theme) -> Result<String> {
        let own_place = [moment.step.map_or(0, |step| step + 1), self.step_count()];
        let [number, count] = self.setting.as_ref().map_or(own_place, |setting| setting.place);
        let exhibit = self.measured_exhibit(moment)?;
        let visit = self.visit(moment)?;
        let function = format!("@{}", visit.function.name);
        let (title, caption, context) =
            match (visit.frame.step, moment.step.filter(|_| !moment.is_input)) {
                (Some((run, index)), Some(_)) => (
                    run.steps[index].title.to_string(),
                    visit.frame.narration.map_or(String::new(), |narration| narration.text.clone()),
                    format!("{function} · {} · step {number} of {count}", run.transform),
                ),
                _ => ("The input".into(), String::new(), function),
            };

        let within = |room| Style { room: Some(room), ..style.clone() };
        let after = self.picture(moment, &within(room_after(exhibit.is_some())))?;
        let before = moment.step.map(|step| {
            let input = Moment {
                step: Some(self.start_of_comparison(step)),
                is_input: true,
                ..Moment::default()
            };
            self.picture(input, &within(room_before(&after)))
        });
        let before = before.transpose()?;
        let slide = Slide {
            title: &title,
            caption: &caption,
            context: &context,
            before: before.as_ref(),
            after: &after,
            exhibit: exhibit.as_ref(),
        };
        Ok(slide.to_document(theme))
    }

    /// Once C is in SSA form, that is the input with which a transform is compared.
    fn start_of_comparison(&self, step: usize) -> usize {
        let steps = self.steps_of_function_until(Some(step));
        let own = steps.iter().skip_while(|step| step.phase.chapter == Chapter::Lower).count();
        if own == 0 { step + 1 - steps.len() } else { step }
    }

    pub(super) fn exhibit(&mut self, moment: Moment, title: &str, theme: Theme) -> Result<String> {
        let exhibit = self.measured_exhibit(moment)?;
        let exhibit =
            exhibit.ok_or_else(|| Error::new("unknown-step", "this step has no exhibit"))?;
        Ok(exhibit_document(&exhibit, title, theme))
    }
}
