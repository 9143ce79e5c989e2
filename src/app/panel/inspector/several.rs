//! The properties of several things. Each row changes all of them that have its property.

use bevy_egui::egui::Ui;

use super::{
    SPEED, effects,
    fixtures::{BINS, LETTERS, LIMIT, RATE, SPREAD, TALLIES},
    gate, hinge, wall,
};
use crate::app::{
    edit::{Edit, Group, Item, Travel},
    language::{phrase, tr},
    panel::{
        Actions, WorldState,
        color::color_row,
        kind::{self, MASS, OWN_RESTITUTION, RADIUS, SIZE},
        layers, own_settings,
        property::{derived, shared},
        spin,
        tips::Tip,
        toolbar,
        widgets::{choice, switch},
    },
    tools::{
        selection::{Select, Selection},
        sketch,
    },
    view::walls::SurfaceKind,
};
use crate::physics::{Gate, Hitbox, WallDefinition, WallShape, WorldSettings};
use crate::scene::{
    BodyKind,
    fixture::{Fixture, Role},
};

/// The fixtures of `$group` that are a `$kind`.
macro_rules! each {
    ($group:expr, $kind:path) => {
        $group
            .fixtures
            .iter_mut()
            .filter_map(|it| if let $kind(own) = it { Some(own) } else { None })
    };
}

/// With a mix of kinds, a button for each narrows the selection to it.
pub(super) fn kinds(ui: &mut Ui, selection: &Selection, actions: &mut Actions) {
    let fixtures = |are_walls: bool| {
        let all = selection.fixtures.iter().filter(|(_, it)| it.wall().is_some() == are_walls);
        Vec::from_iter(all.map(|&(id, _)| Item::Fixture(id)))
    };
    let (walls, others) = (fixtures(true), fixtures(false));
    let bodies = Vec::from_iter(selection.bodies.iter().map(|(_, body)| Item::Body(body.id)));
    let kinds = [
        (tr!("inspector-walls", count = walls.len()), walls),
        (tr!("bodies-count", count = bodies.len()), bodies),
        (tr!("inspector-others", count = others.len()), others),
    ];
    if kinds.iter().any(|(_, items)| items.len() == selection.len()) {
        return ui.skip_ahead_auto_ids(1);
    }
    ui.horizontal_wrapped(|ui| {
        for (name, items) in kinds.into_iter().filter(|(_, items)| !items.is_empty()) {
            if ui.button(name).tip(tr!("inspector-only-these")).clicked() {
                actions.selects.write(Select(items));
            }
        }
    });
}

pub(super) fn show(ui: &mut Ui, world: &WorldState) -> Option<Edit> {
    let (selection, settings) = (&*world.selection, &*world.settings);
    let mut group = selection.group();
    common(ui, &mut group, settings);
    let (mut kinds, mut walls) = kinds_and_walls(&mut group);
    of_gates(ui, &mut walls, world);
    ui.scope(|ui| hinge::of_several(ui, &mut walls, &world.loads));
    ui.scope(|ui| (!walls.is_empty()).then(|| of_walls(ui, &mut walls, settings)));
    of_bodies(ui, &mut kinds, settings);
    of_others(ui, &mut group);
    let (mut kinds, mut walls) = kinds_and_walls(&mut group);
    let all = walls.iter_mut().map(|it| &mut it.surface.layers);
    shared(ui, all.chain(kinds.iter_mut().map(|it| &mut it.layers)), layers::show);

    let bodies = group.bodies.into_iter().zip(&selection.bodies);
    let bodies = Vec::from_iter(bodies.filter_map(|(new, (_, old))| (new != *old).then_some(new)));
    let fixtures = group.fixtures.into_iter().zip(&selection.fixtures);
    let fixtures =
        Vec::from_iter(fixtures.filter_map(|(new, (id, old))| (new != *old).then_some((*id, new))));
    let has_changed = !bodies.is_empty() || !fixtures.is_empty();
    has_changed.then_some(Edit::ChangeTogether { fixtures, bodies, travel: Travel::Sweep })
}

/// The kinds are those of the bodies, and of what the emitters make.
fn kinds_and_walls(group: &mut Group) -> (Vec<&mut BodyKind>, Vec<&mut WallDefinition>) {
    let mut kinds = Vec::from_iter(group.bodies.iter_mut().map(|body| &mut body.kind));
    let mut walls = Vec::new();
    for fixture in &mut group.fixtures {
        match fixture {
            Fixture::Wall(wall) => walls.push(wall),
            Fixture::Emitter(emitter) => kinds.push(&mut emitter.kind),
            _ => {}
        }
    }
    (kinds, walls)
}

/// What both walls and bodies have.
fn common(ui: &mut Ui, group: &mut Group, settings: &WorldSettings) {
    let (mut kinds, mut walls) = kinds_and_walls(group);
    let pegs = walls.iter_mut().filter_map(|wall| match &mut wall.shape {
        WallShape::Circle { radius, arc: None, .. } => Some(radius),
        _ => None,
    });
    let balls = kinds.iter_mut().filter_map(|kind| match &mut kind.hitbox {
        Hitbox::Circle { radius } => Some(radius),
        Hitbox::Box { .. } => None,
    });
    shared(ui, pegs.chain(balls), |ui, radius| RADIUS.row(ui, radius));
    let none = if walls.is_empty() { phrase!("color-any") } else { phrase!("wall-color-none") };
    let colors = walls.iter_mut().map(|it| &mut it.color);
    shared(ui, colors.chain(kinds.iter_mut().map(|it| &mut it.appearance.color)), |ui, color| {
        color_row(ui, phrase!("color"), none, color)
    });
    let own = walls.iter_mut().map(|it| &mut it.surface.restitution);
    shared(ui, own.chain(kinds.iter_mut().map(|it| &mut it.restitution)), |ui, own| {
        OWN_RESTITUTION.optional(ui, own, settings.restitution)
    });
}

/// A gate's switch and its times are one property, since each limits the others. Its timer runs on.
fn of_gates(ui: &mut Ui, walls: &mut [&mut WallDefinition], world: &WorldState) {
    derived(
        ui,
        &mut Vec::from_iter(walls.iter_mut().filter_map(|wall| wall.gate.as_deref_mut())),
        |gate| Gate { is_released: false, ..gate.clone() }.at(0.0),
        |gate, new| {
            *gate = match new.opened_by == gate.opened_by {
                true => Gate { is_released: gate.is_released, ..new }.at(gate.elapsed),
                false => new,
            }
        },
        |ui, gate| gate::show(ui, gate, world),
    );
    match walls.iter().any(|wall| wall.gate.is_some()) {
        true => _ = ui.separator(),
        false => ui.skip_ahead_auto_ids(1),
    }
}

fn of_walls(ui: &mut Ui, walls: &mut [&mut WallDefinition], settings: &WorldSettings) {
    let mut kind = SurfaceKind::of(&walls[0].surface);
    let presets = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        toolbar::surfaces(ui, &mut kind)
    });
    if presets.inner {
        walls.iter_mut().for_each(|wall| sketch::resurface(wall, kind, settings));
    }
    wall::surface(ui, &mut Vec::from_iter(walls.iter_mut().map(|it| &mut it.surface)), settings);
    shared(ui, walls.iter_mut().map(|it| &mut it.surface.one_way), |ui, is_one_way| {
        switch(ui, phrase!("wall-one-way"), is_one_way)
    });
    let driven = walls.iter_mut().filter(|wall| wall.control.is_none() && wall.hinge.is_none());
    let mut motions = Vec::from_iter(driven.flat_map(|wall| &mut wall.motion));
    let spins = motions.iter_mut().map(|it| &mut it.spin).filter(|spin| **spin != 0.0);
    // A value that is dragged through zero must not lose its field.
    shared(ui, spins, |ui, spin| {
        let before = *spin;
        if wall::SPIN.row(ui, spin).dragged() && *spin == 0.0 {
            *spin = before;
        }
    });
    let sliding = motions.iter_mut().filter(|it| it.slide.length() > 0.0);
    shared(ui, sliding.map(|it| &mut it.period), |ui, period| wall::PERIOD.row(ui, period));
    effects::show(ui, &mut Vec::from_iter(walls.iter_mut().map(|it| &mut it.effects)));
}

fn of_bodies(ui: &mut Ui, kinds: &mut [&mut BodyKind], settings: &WorldSettings) {
    derived(ui, kinds, |it| it.appearance.look, kind::set_look, kind::look);
    derived(ui, kinds, kind::is_box, kind::set_hitbox, kind::hitbox);
    let boxes = kinds.iter_mut().filter_map(|kind| match &mut kind.hitbox {
        Hitbox::Box { size } => Some(size),
        Hitbox::Circle { .. } => None,
    });
    shared(ui, boxes, |ui, size| SIZE.pair(ui, size));
    shared(ui, kinds.iter_mut().map(|it| &mut it.mass), |ui, mass| MASS.row(ui, mass));
    let mut round =
        Vec::from_iter(kinds.iter_mut().map(|it| &mut **it).filter(|it| !kind::is_box(it)));
    derived(
        ui,
        &mut round,
        |kind| kind.inertia.unwrap_or(settings.inertia),
        |kind, inertia| spin::set_inertia(kind, inertia, settings),
        spin::inertia,
    );
    let spins = round.iter_mut().filter(|it| it.rotates(settings)).map(|it| &mut it.spin);
    shared(ui, spins, |ui, spin| spin::SPIN.row(ui, spin));
    own_settings::show(ui, kinds, settings);
}

fn of_others(ui: &mut Ui, group: &mut Group) {
    shared(ui, each!(group, Fixture::Emitter).map(|it| &mut it.rate), |ui, it| RATE.row(ui, it));
    shared(ui, each!(group, Fixture::Emitter).map(|it| &mut it.heading), |ui, it| {
        super::HEADING.row(ui, it)
    });
    shared(ui, each!(group, Fixture::Emitter).map(|it| &mut it.speed), |ui, it| SPEED.row(ui, it));
    shared(ui, each!(group, Fixture::Emitter).map(|it| &mut it.spread), |ui, it| {
        SPREAD.row(ui, it)
    });
    shared(ui, each!(group, Fixture::Emitter).map(|it| &mut it.limit), |ui, it| {
        LIMIT.count(ui, it)
    });
    derived(
        ui,
        &mut Vec::from_iter(each!(group, Fixture::Zone)),
        |zone| zone.role,
        |zone, role: Role| {
            (zone.role, zone.sense) = (role, zone.sense.filter(|_| role.has_sense()))
        },
        |ui, role| choice(ui, None, role, &Role::NAMED),
    );
    derived(
        ui,
        &mut Vec::from_iter(each!(group, Fixture::Counter)),
        |counter| counter.bins,
        |counter, bins| (counter.bins, counter.entered) = (bins, Vec::new()),
        |ui, bins| BINS.count(ui, bins),
    );
    shared(ui, each!(group, Fixture::Counter).map(|it| &mut it.shows), |ui, it| {
        choice(ui, None, it, &TALLIES)
    });
    shared(ui, each!(group, Fixture::Switch).map(|it| &mut it.needs), |ui, it| {
        gate::NEEDS.count(ui, it)
    });
    shared(ui, each!(group, Fixture::Label).map(|it| &mut it.size), |ui, it| LETTERS.row(ui, it));
}
