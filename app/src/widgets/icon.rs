use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Camera,
    Close,
    Copy,
    Devices,
    Down,
    Folder,
    Left,
    Microphone,
    More,
    Plus,
    Retry,
    Right,
    Search,
    Up,
}

impl Icon {
    fn path(self) -> &'static str {
        match self {
            Self::Camera => "M2 5h3l1-2h4l1 2h3v8H2zM8 11a2 2 0 1 0 0-4 2 2 0 0 0 0 4z",
            Self::Close => "M4 4l8 8m0-8l-8 8",
            Self::Copy => "M6 6h7v7H6zM10 3H3v7",
            Self::Devices => "M5 2h6v12H5zM7.5 12h1",
            Self::Down => "M8 3v10M4 9l4 4 4-4",
            Self::Folder => "M2 4h4l2 2h6v7H2z",
            Self::Left => "M10 3L5 8l5 5",
            Self::Microphone => "M6 4a2 2 0 0 1 4 0v4a2 2 0 0 1-4 0zM3.5 8a4.5 4.5 0 0 0 9 0M8 13v1",
            Self::More => "M3 8h.1M8 8h.1M13 8h.1",
            Self::Plus => "M8 3v10M3 8h10",
            Self::Retry => "M13 8a5 5 0 1 1-1.5-3.5L13 6M13 3v3h-3",
            Self::Right => "M6 4l4 4-4 4",
            Self::Search => "M7 12A5 5 0 1 0 7 2a5 5 0 0 0 0 10zm4-1l3 3",
            Self::Up => "M8 13V3M4 7l4-4 4 4",
        }
    }

    pub fn view(self) -> AnyView {
        view! {
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
                <path d=self.path()></path>
            </svg>
        }
        .into_any()
    }
}
