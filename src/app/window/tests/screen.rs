//! What the latest frame showed: its controls from egui's AccessKit tree, and its painted text.

use bevy::{
    a11y::{AccessibilityRequested, ActionRequest},
    math::DVec2,
    platform::collections::HashMap,
    prelude::*,
};
use bevy_egui::{
    EguiFullOutput, EguiPostUpdateSet,
    egui::{
        self,
        accesskit::{self, Action, NodeId, Role, TreeId, TreeUpdate},
    },
};

use super::Rig;
use crate::app::view::camera::Viewpoint;
use crate::physics::WorldSettings;

pub(super) fn plugin(app: &mut App) {
    let read_screen =
        read_screen.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput);
    app.world().resource::<AccessibilityRequested>().set(true);
    app.init_resource::<Screen>().add_systems(PostUpdate, read_screen);
}

#[derive(Resource, Default)]
struct Screen {
    /// The widgets are in reading order.
    widgets: Vec<Widget>,
    texts: Vec<String>,
    /// Where each text is painted, whether or not all of it is in sight.
    places: Vec<Rect>,
}

struct Widget {
    role: Role,
    label: String,
    rect: Rect,
    has_focus: bool,
    id: NodeId,
    /// Its name, which for a field is not what it holds.
    name: Option<String>,
    is_focusable: bool,
}

impl Widget {
    /// A label may be given without the icon beside it.
    fn is_named(&self, label: &str) -> bool {
        let is_icon = |character: char| ('\u{e000}'..='\u{f8ff}').contains(&character);
        self.label == label || self.label.replace(is_icon, "").trim() == label
    }
}

fn read_screen(output: Single<&EguiFullOutput>, mut screen: ResMut<Screen>) {
    let output = output.0.as_ref().unwrap();
    screen.widgets = output.platform_output.accesskit_update.iter().flat_map(widgets).collect();
    screen.texts.clear();
    screen.places.clear();
    for clipped in &output.shapes {
        if let egui::Shape::Text(text) = &clipped.shape
            && clipped.clip_rect.intersects(text.visual_bounding_rect())
        {
            let egui::Rect { min, max } = text.visual_bounding_rect();
            screen.texts.push(text.galley.text().to_owned());
            screen.places.push(Rect::new(min.x, min.y, max.x, max.y));
        }
    }
}

fn widgets(tree: &TreeUpdate) -> Vec<Widget> {
    let nodes: HashMap<_, _> = tree.nodes.iter().map(|(id, node)| (*id, node)).collect();
    let mut unvisited = vec![egui::accesskit_root_id().accesskit_id()];
    let mut widgets = Vec::new();
    while let Some(id) = unvisited.pop() {
        let node = nodes[&id];
        unvisited.extend(node.children().iter().rev());
        if let Some(bounds) = node.bounds().filter(|_| node.role() != Role::TextRun) {
            let [x0, y0, x1, y1] = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|it| it as f32);
            widgets.push(Widget {
                role: node.role(),
                label: node.label().or(node.value()).unwrap_or_default().to_owned(),
                rect: Rect::new(x0, y0, x1, y1),
                has_focus: id == tree.focus,
                id,
                name: node.label().map(str::to_owned),
                is_focusable: node.supports_action(Action::Focus),
            });
        }
    }
    widgets
}

/// All places are in points.
impl Rig {
    /// Whether any painted text contains `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown.contains(text))
    }

    pub fn texts(&self) -> &[String] {
        &self.get::<Screen>().texts
    }

    /// The first painted text that contains `text`.
    #[track_caller]
    pub fn painted(&self, text: &str) -> Rect {
        let index = self.texts().iter().position(|shown| shown.contains(text));
        self.get::<Screen>().places[index.unwrap_or_else(|| panic!("{text} in {:?}", self.texts()))]
    }

    /// Every button, check box, slider and field, with its label.
    pub fn controls(&self) -> Vec<(&str, Rect)> {
        let roles = [Role::Button, Role::CheckBox, Role::Slider, Role::SpinButton, Role::TextInput];
        let controls = self.widgets().filter(|widget| roles.contains(&widget.role));
        controls.map(|widget| (&*widget.label, widget.rect)).collect()
    }

    /// The one button or check box that has this name. An exact match is preferred.
    #[track_caller]
    pub fn control(&self, label: &str) -> Rect {
        let is_control = |widget: &&Widget| matches!(widget.role, Role::Button | Role::CheckBox);
        let mut found: Vec<_> = self.widgets().filter(is_control).collect();
        found.retain(|widget| widget.is_named(label));
        if found.iter().any(|widget| widget.label == label) {
            found.retain(|widget| widget.label == label);
        }
        assert!(found.len() == 1, "{} controls are {label:?} in {:?}", found.len(), self.texts());
        found[0].rect
    }

    /// The first slider after this label.
    #[track_caller]
    pub fn slider(&self, label: &str) -> Rect {
        self.widget_after(label, Role::Slider)
    }

    /// The first field for a number after this label.
    #[track_caller]
    pub fn field(&self, label: &str) -> Rect {
        self.widget_after(label, Role::SpinButton)
    }

    #[track_caller]
    pub fn widget_after(&self, label: &str, role: Role) -> Rect {
        let mut rest = self.widgets().skip_while(|widget| !widget.is_named(label)).skip(1);
        let Some(widget) = rest.find(|widget| widget.role == role) else {
            panic!("no {role:?} follows {label:?} in {:?}", self.texts());
        };
        widget.rect
    }

    /// The paragraph of the panel that begins with these words.
    #[track_caller]
    pub fn paragraph(&self, start: &str) -> Rect {
        self.widgets().find(|widget| widget.label.starts_with(start)).expect(start).rect
    }

    /// The control that has the keyboard.
    pub fn focused(&self) -> Option<Rect> {
        self.widgets().find(|widget| widget.has_focus).map(|widget| widget.rect)
    }

    pub fn has_focus_on(&self, name: &str) -> bool {
        self.widgets().any(|widget| widget.has_focus && widget.is_named(name))
    }

    /// The controls for which a screen reader has no word.
    pub fn unnamed_controls(&self) -> Vec<(Role, Rect)> {
        let has_name = |it: &Widget| it.name.iter().any(|it| it.contains(char::is_alphanumeric));
        // egui also lets an open menu take the focus, which is only a frame round its controls.
        let is_frame = |it: &Widget| {
            let holds =
                |item: &Widget| item.role == Role::Button && it.rect.contains(item.rect.center());
            it.role == Role::Unknown && self.widgets().any(holds)
        };
        let unnamed = self.widgets().filter(|it| it.is_focusable && !has_name(it) && !is_frame(it));
        unnamed.map(|widget| (widget.role, widget.rect)).collect()
    }

    /// Clicks a control as a screen reader does.
    pub fn activate(&mut self, name: &str) {
        let target_node = self.widgets().find(|widget| widget.is_named(name)).expect(name).id;
        let (action, target_tree) = (Action::Click, TreeId::ROOT);
        let request = accesskit::ActionRequest { action, target_tree, target_node, data: None };
        self.world_mut().write_message(ActionRequest(request));
        self.settle();
    }

    fn widgets(&self) -> impl Iterator<Item = &Widget> {
        self.get::<Screen>().widgets.iter()
    }

    /// The point that shows this place of the world, which is in metres.
    pub fn place(&self, x: f64, y: f64) -> Vec2 {
        self.get::<Viewpoint>().lens.screen(DVec2::new(x, y))
    }

    /// The point at these fractions of the arena's width and height, from its top left corner.
    pub fn in_arena(&self, across: f64, down: f64) -> Vec2 {
        let size = self.get::<WorldSettings>().size;
        self.place((across - 0.5) * size.x, (0.5 - down) * size.y)
    }
}
