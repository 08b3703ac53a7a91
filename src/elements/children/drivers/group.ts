import type { Stage } from '../../stage.js';
import { GROUP_ATTRIBUTES } from '../attribute-tables.js';
import { ObjectDriver } from './object-driver.js';

export default class GroupDriver extends ObjectDriver<typeof GROUP_ATTRIBUTES> {
  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, GROUP_ATTRIBUTES);
  }
}
