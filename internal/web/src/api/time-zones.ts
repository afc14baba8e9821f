import { hasStatus } from "./problem";

/** Browsers still give these zones their former names, which nobody would search a list for. */
const renamed: Record<string, string> = {
  "Africa/Asmera": "Africa/Asmara",
  "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
  "America/Catamarca": "America/Argentina/Catamarca",
  "America/Coral_Harbour": "America/Atikokan",
  "America/Cordoba": "America/Argentina/Cordoba",
  "America/Godthab": "America/Nuuk",
  "America/Indianapolis": "America/Indiana/Indianapolis",
  "America/Jujuy": "America/Argentina/Jujuy",
  "America/Louisville": "America/Kentucky/Louisville",
  "America/Mendoza": "America/Argentina/Mendoza",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Atlantic/Faeroe": "Atlantic/Faroe",
  "Europe/Kiev": "Europe/Kyiv",
  "Pacific/Enderbury": "Pacific/Kanton",
  "Pacific/Ponape": "Pacific/Pohnpei",
  "Pacific/Truk": "Pacific/Chuuk",
};

const currentName = (zone: string) => renamed[zone] ?? zone;

export const localTimeZone = currentName(Intl.DateTimeFormat().resolvedOptions().timeZone);

export const allTimeZones = () => Intl.supportedValuesOf("timeZone").map(currentName).sort();

/** Creates a board in the browser's time zone, or in UTC if the server does not know that one. */
export async function inLocalZone<Created>(create: (timeZone: string) => Promise<Created>): Promise<Created> {
  try {
    return await create(localTimeZone);
  } catch (error) {
    if (hasStatus(error, 422) && /time.zone/i.test(error.message)) return create("UTC");
    throw error;
  }
}

/** Today's date in a zone, as the API writes dates. Undefined if this browser does not know the zone. */
export function todayIn(timeZone: string): string | undefined {
  try {
    // Swedish dates are written as in ISO 8601.
    return new Date().toLocaleDateString("sv", { timeZone });
  } catch {
    return undefined;
  }
}
