// Getting close, taking apart, measuring and walking, by real input on geometry of known size.
import { describe } from 'node:test';
import { useDriver } from '../elements/close/driver.js';
import { measuring } from '../elements/close/measuring.js';
import { CLOSE_ROUTES } from '../elements/close/models.js';
import { gettingClose, walking } from '../elements/close/navigation.js';
import { lines, looks, takingApart } from '../elements/close/parts.js';
import { useSite } from '../support/site.js';

describe('a close look', () => {
  const driver = useDriver(useSite({ routes: CLOSE_ROUTES }));
  for (const suite of [gettingClose, looks, lines, takingApart, measuring, walking]) {
    describe(suite.name, () => suite(driver));
  }
});
