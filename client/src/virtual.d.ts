declare module 'virtual:component-icons' {
  /** By a component definition's `icon`. vite.config.ts makes it from the registry. */
  const icons: Readonly<Record<string, import('lucide-react').LucideIcon | undefined>>;
  export default icons;
}
