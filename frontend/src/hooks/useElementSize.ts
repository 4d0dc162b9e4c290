import { useCallback, useState } from "react";

export interface Size {
  width: number;
  height: number;
}

/** Returns a ref to put on an element, and that element's size: zero until it is laid out. */
export function useElementSize(): [(element: HTMLElement | null) => void, Size] {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  const observe = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const measure = () => setSize({ width: element.offsetWidth, height: element.offsetHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [observe, size];
}
