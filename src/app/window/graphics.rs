//! Finds the display and a graphics driver, where Bevy alone would panic without them.

use std::{panic, sync::Arc};

use bevy::{
    prelude::*,
    render::{
        renderer::{
            RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue,
            WgpuWrapper,
        },
        settings::RenderCreation,
    },
    tasks::block_on,
    winit::{DisplayHandleWrapper, WinitPlugin},
};
use wgpu::{Adapter, Backends, Device, DeviceType, Instance, InstanceDescriptor, Queue};

type Driver = (Instance, Adapter, Device, Queue);

const NO_DISPLAY: &str = "cannot open a window, because no display answers.
Start Rebond from a desktop (on Wayland alone, unset DISPLAY), or simulate without a window:
  rebond run playground --seconds 5";

const NO_LIBRARY: &str = "cannot open a window, because a library of X11 or Wayland is missing.
On Debian or Ubuntu: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libwayland-client0";

const NO_DRIVER: &str = "cannot draw, because no Vulkan or OpenGL driver works.
Install or update your graphics driver.
On Debian or Ubuntu: sudo apt install mesa-vulkan-drivers libvulkan1";

/// Files that are dropped on a Wayland window never arrive, so XWayland comes first where there is one.
/// This must be called before any thread is started.
pub(super) fn prefer_x11() {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_some_and(|it| !it.is_empty()) {
        // SAFETY: there is no other thread that could be reading the environment.
        unsafe { std::env::remove_var("WAYLAND_DISPLAY") };
    }
}

/// Connects `app` to the display, and starts a renderer for it.
pub(super) fn connect(app: &mut App) -> Result<RenderCreation, String> {
    open_display(app)?;
    let display = app.world().resource::<DisplayHandleWrapper>().0.clone();
    // OpenGL can only show a window if it is given the display, which Bevy does not do itself.
    let (instance, adapter, device, queue) =
        find_driver(|| InstanceDescriptor::new_with_display_handle(Box::new(display.clone())))?;
    Ok(RenderCreation::manual(
        RenderDevice::from(device),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}

/// This must be called before any thread is started.
pub(crate) fn without_display() -> Result<(Device, Queue), String> {
    // Mesa would look for a Wayland display to rank the GPUs by, and print an error on a server.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: there is no other thread that could be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    find_driver(InstanceDescriptor::new_without_display_handle)
        .map(|(.., device, queue)| (device, queue))
}

/// Bevy reports a failure here only by panicking, so the panic is caught and kept quiet.
fn open_display(app: &mut App) -> Result<(), String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        app.add_plugins(WinitPlugin::default());
    }));
    panic::set_hook(hook);
    opened.map_err(|cause| {
        let cause =
            cause.downcast_ref::<String>().map_or(String::new(), |text| text.to_lowercase());
        if cause.contains("library") { NO_LIBRARY } else { NO_DISPLAY }.to_owned()
    })
}

fn find_driver(describe: impl Fn() -> InstanceDescriptor) -> Result<Driver, String> {
    let start = |backends: Backends| {
        let descriptor =
            InstanceDescriptor { backends, flags: wgpu::InstanceFlags::empty(), ..describe() };
        block_on(start_driver(Instance::new(descriptor)))
    };
    let choices =
        Backends::from_env().map_or(vec![Backends::PRIMARY, Backends::GL], |one| vec![one]);
    let kind = |(_, adapter, ..): &Driver| adapter.get_info().device_type;
    prefer_hardware(choices.into_iter().filter_map(start), kind).ok_or_else(|| NO_DRIVER.to_owned())
}

/// The first driver that runs on a GPU, or else the first. An old GPU has only OpenGL, beside which Mesa
/// offers Vulkan in software.
fn prefer_hardware<T>(
    mut drivers: impl Iterator<Item = T>,
    kind: fn(&T) -> DeviceType,
) -> Option<T> {
    let first = drivers.next()?;
    if kind(&first) != DeviceType::Cpu {
        return Some(first);
    }
    drivers.find(|driver| kind(driver) != DeviceType::Cpu).or(Some(first))
}

async fn start_driver(instance: Instance) -> Option<Driver> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
        ..default()
    };
    let adapter = instance.request_adapter(&options).await.ok()?;
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..default() };
    let (device, queue) = adapter.request_device(&descriptor).await.ok()?;
    Some((instance, adapter, device, queue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hardware_opengl_comes_before_software_vulkan() {
        use DeviceType::{Cpu, IntegratedGpu as Gpu};
        let choose = |kinds: [DeviceType; 2]| {
            prefer_hardware(["vulkan", "gl"].into_iter().zip(kinds), |driver| driver.1).unwrap().0
        };
        assert_eq!([[Cpu, Gpu], [Gpu, Gpu], [Cpu, Cpu]].map(choose), ["gl", "vulkan", "vulkan"]);
    }
}
