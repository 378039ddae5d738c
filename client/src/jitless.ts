import * as z from 'zod';

// The content security policy forbids eval, which zod otherwise tries as it builds its first schema.
z.config({ jitless: true });
